package store

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"helioscope/platform/solrapi"
)

// abandonedAfter is how long a collection may have no cores before its creation is taken to have been cut off.
const abandonedAfter = 45 * time.Second

// Prepare makes the store ready for today's writes and reads, and mends the aliases. It can be called at any time.
func (s *Store) Prepare(ctx context.Context) error {
	// Writes that need a new collection wait for this, so a frozen node must not hold it up for ever.
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	if _, err := s.readLayout(ctx); err != nil {
		return err
	}
	s.measureKept(ctx)
	l, err := s.writableLayout(ctx)
	// Without room there is nothing to prepare for, and the store must count as ready for retention, which makes room.
	if errors.Is(err, ErrNoRoom) && len(s.lastLayout().inAlias(Logs)) > 0 {
		return nil
	}
	if err != nil {
		return err
	}
	if err := s.ensureCollection(ctx, l.resolve(ledgerCollection), ledger, 1); err != nil {
		return err
	}
	if err := s.ensureCollection(ctx, l.resolve(rejectedCollection), rejected, 1); err != nil {
		return err
	}
	for _, family := range []Family{Logs, Metrics} {
		// Tomorrow's is made a little early, so that midnight's events do not wait for it.
		for _, at := range []time.Time{s.Now(), s.Now().Add(10 * time.Minute)} {
			if err := s.ensurePartition(ctx, l.inUse(Partition{Family: family, Day: dayOf(at)})); err != nil {
				return err
			}
		}
		if err := s.syncAlias(ctx, family); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) ensurePartition(ctx context.Context, p Partition) error {
	l, err := s.currentLayout(ctx)
	if err != nil || l.isOpen(p) {
		return err
	}
	if err := s.ensureCollection(ctx, p.Name(), p.Family, s.config.Shards); err != nil {
		return err
	}
	return s.syncAlias(ctx, p.Family)
}

// ensureCollection returns nil only when the collection exists and can serve.
func (s *Store) ensureCollection(ctx context.Context, name string, family Family, shards int) error {
	s.changing.Lock()
	defer s.changing.Unlock()
	l, err := s.currentLayout(ctx)
	if err != nil {
		return err
	}
	existing, exists := l.Collections[name]
	switch {
	case !exists:
		err = s.create(ctx, l, solrapi.CollectionSpec{Name: name, ConfigSet: family.configSet(), Shards: shards, Replicas: s.config.Replicas}, family)
	case existing.ConfigName != family.configSet():
		return fmt.Errorf("the store already has a collection %s that is not helio's; rename it, or use another SolrCloud", name)
	case l.Health(name) != solrapi.Down:
		return nil
	case s.isAbandoned(l, name, family):
		err = s.solr.DeleteCollection(ctx, name)
	}
	if err != nil {
		return fmt.Errorf("create %s: %w", name, unavailable(err))
	}
	// A new core calls itself active a moment after the cluster does.
	for tries := 20; ; tries-- {
		l, err = s.readLayout(ctx)
		if err != nil {
			return err
		}
		if err = l.requireServing(name); err == nil || exists || tries == 0 {
			return err
		}
		time.Sleep(100 * time.Millisecond)
	}
}

func (s *Store) create(ctx context.Context, l layout, spec solrapi.CollectionSpec, family Family) error {
	// An upload reloads the collections that use the configset, and one that none uses may be half uploaded.
	inUse := slices.ContainsFunc(slices.Collect(maps.Values(l.Collections)), func(c solrapi.Collection) bool { return c.ConfigName == spec.ConfigSet })
	if !inUse {
		if err := s.solr.UploadConfigSet(ctx, spec.ConfigSet, family.configFiles()); err != nil {
			return err
		}
	}
	if err := s.solr.CreateCollection(ctx, spec); !solrapi.IsAlreadyExists(err) {
		return err
	}
	return nil
}

// isAbandoned tells whether a collection's creation was cut off: it never came into use, and has had no core, and so
// no data, for too long.
func (s *Store) isAbandoned(l layout, name string, family Family) bool {
	// The ledger and the rejects have no alias. They come into use before the first day of logs does.
	used := slices.Contains(l.inAlias(family), name) || (name == ledgerCollection || name == rejectedCollection) && len(l.inAlias(Logs)) > 0
	for _, shard := range l.Collections[name].Shards {
		for _, replica := range shard.Replicas {
			if used || !replica.Coreless {
				delete(s.emptySince, name)
				return false
			}
		}
	}
	since, seen := s.emptySince[name]
	if !seen {
		s.emptySince[name] = time.Now()
	} else if time.Since(since) > abandonedAfter {
		delete(s.emptySince, name)
		return true
	}
	return false
}

// syncAlias points a family's alias to its collections. Two indexers can overwrite each other's change, which the
// next call mends.
func (s *Store) syncAlias(ctx context.Context, family Family) error {
	s.changing.Lock()
	defer s.changing.Unlock()
	return s.setAlias(ctx, family, "")
}

// deletePartition takes a partition out of use, calls lastLook once reads and writes have left it, and deletes it.
func (s *Store) deletePartition(ctx context.Context, p Partition, lastLook func()) error {
	s.changing.Lock()
	defer s.changing.Unlock()
	if err := s.setAlias(ctx, p.Family, p.Name()); err != nil {
		return err
	}
	time.Sleep(2 * layoutMaxAge)
	lastLook()
	return unavailable(s.solr.DeleteCollection(ctx, p.Name()))
}

func (s *Store) setAlias(ctx context.Context, family Family, leaving string) error {
	l, err := s.readLayout(ctx)
	if err != nil {
		return err
	}
	for _, name := range l.inAlias(family) {
		if l.Collections[name].ConfigName != family.configSet() {
			return fmt.Errorf("the store already has an alias %s, to %s, which is not helio's; rename it, or use another SolrCloud", family, name)
		}
	}
	_, taken := l.Collections[string(family)]
	if taken {
		return fmt.Errorf("the store has a collection named %s, which helio's alias would hide; rename it, or use another SolrCloud", family)
	}
	// Newest first: Solr answers questions about an alias's fields from its first collection.
	var names []string
	for _, partition := range slices.Backward(l.partitions(family)) {
		name := partition.Name()
		if name == leaving || IsSetAside(l.Collections[name]) {
			continue
		}
		if l.isOpen(partition) || l.Health(name) != solrapi.Down {
			names = append(names, name)
		}
	}
	if len(names) == 0 || slices.Equal(names, l.inAlias(family)) {
		return nil
	}
	if err := s.solr.SetAlias(ctx, string(family), names); err != nil {
		return unavailable(err)
	}
	_, err = s.readLayout(ctx)
	return err
}
