// Package parallel runs one step for many items at once.
package parallel

import (
	"errors"
	"sync"
)

// Each runs step for every item at once, and waits for all of them. Unlike an errgroup it returns every failure, in
// the order of the items, so that a user learns of all the hosts that are down in one run.
func Each[Item any](items []Item, step func(i int, item Item) error) error {
	failures := make([]error, len(items))
	var running sync.WaitGroup
	for i, item := range items {
		running.Go(func() { failures[i] = step(i, item) })
	}
	running.Wait()
	return errors.Join(failures...)
}

// Map runs step for every item at once, and returns the results in the order of the items.
func Map[Item, Result any](items []Item, step func(Item) Result) []Result {
	results := make([]Result, len(items))
	_ = Each(items, func(i int, item Item) error {
		results[i] = step(item)
		return nil
	})
	return results
}
