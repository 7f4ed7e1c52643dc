// Package services has the commands that helio's own services and scripts run. All but the agent are hidden.
package services
