// Package clusters has the commands that create and operate clusters.
package clusters
