// Package logs has the commands under `helio logs`.
package logs
