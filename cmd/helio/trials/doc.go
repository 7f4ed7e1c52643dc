// Package trials has the commands that try things out: demo, drill, bench and capacity.
package trials
