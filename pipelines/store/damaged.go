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

// loadRetryInterval is how often Solr is asked to load a damaged collection again.
const loadRetryInterval = 5 * time.Minute

// ErrNotDamaged is wrapped by the error for a part that is not in the state that a command needs.
var ErrNotDamaged = errors.New("`helio logs damaged` lists the parts that are damaged or set aside")

// Damaged is a collection of the store whose index does not open, or that has been set aside.
type Damaged struct {
	Part     string `json:"part"`
	SetAside bool   `json:"set_aside"`
	// Reason is Solr's. It is empty for a part that was set aside though it loads.
	Reason string `json:"reason"`
}

// Advice says what is wrong and what to do.
func (d Damaged) Advice() string {
	return fmt.Sprintf("%s is damaged and cannot be read (%.300s); to go on without it, run `%s`", d.Part, d.Reason, setAsideCommand(d.Part))
}

func setAsideCommand(part string) string { return "helio logs damaged " + part + " --set-aside" }

// Damaged lists the parts that are damaged or set aside, by name.
func (s *Store) Damaged(ctx context.Context) ([]Damaged, error) {
	l, err := s.currentLayout(ctx)
	if err != nil {
		return nil, err
	}
	found := []Damaged{}
	for _, name := range slices.Sorted(maps.Keys(l.Collections)) {
		collection := l.Collections[name]
		if l.isOutOfUse(name) {
			found = append(found, Damaged{Part: name, SetAside: IsSetAside(collection), Reason: collection.LoadFailure()})
		}
	}
	return found, nil
}

// loadDamagedAgain returns the layout after Solr has had another try at the damaged collections. A core also fails to load
// for causes that pass, such as a disk that is full while Solr starts, and that must not end its use.
func (s *Store) loadDamagedAgain(ctx context.Context, l layout) (layout, error) {
	var damaged []string
	for name := range l.Collections {
		if l.isDamaged(name) {
			damaged = append(damaged, name)
		}
	}
	if len(damaged) == 0 {
		return l, nil
	}
	s.changing.Lock()
	defer s.changing.Unlock()
	tried := false
	for _, name := range damaged {
		if time.Since(s.loadTried[name]) < loadRetryInterval {
			continue
		}
		// Whether it worked shows in the layout.
		_ = s.solr.LoadAgain(ctx, l.Collections[name])
		s.loadTried[name] = time.Now()
		tried = true
	}
	if tried {
		return s.readLayout(ctx)
	}
	return s.currentLayout(ctx)
}

// SetAside takes a part out of all reads and writes, and keeps its files. It takes any part, because damage inside
// a file can fail queries on a core that loads. It can be called again after an error.
func (s *Store) SetAside(ctx context.Context, part string) error {
	l, err := s.readLayout(ctx)
	if err != nil {
		return err
	}
	if !Owns(l.Collections[part]) {
		return fmt.Errorf("the store has no part named %.100q; %w", part, ErrNotDamaged)
	}
	if err := s.solr.MarkCollection(ctx, part, setAsideMark); err != nil {
		return unavailable(err)
	}
	// Prepare makes the next generation, but leaves the aliases alone while there is no room.
	if err := errors.Join(s.Prepare(ctx), s.syncAlias(ctx, Logs), s.syncAlias(ctx, Metrics)); err != nil {
		return err
	}
	// Other processes go by the layout that they last read.
	time.Sleep(layoutMaxAge)
	return s.logNotice(ctx, "WARN", part, fmt.Sprintf("Set %s aside: what it holds is in no answer from now on", part))
}

func (s *Store) findSetAside(ctx context.Context, part string) (solrapi.Collection, error) {
	l, err := s.readLayout(ctx)
	if err != nil {
		return solrapi.Collection{}, err
	}
	collection := l.Collections[part]
	if !Owns(collection) || !IsSetAside(collection) {
		return collection, fmt.Errorf("%.100q has not been set aside; %w", part, ErrNotDamaged)
	}
	return collection, nil
}

// PutBack undoes SetAside, for a part that was mended or named by mistake.
func (s *Store) PutBack(ctx context.Context, part string) error {
	collection, err := s.findSetAside(ctx, part)
	if err != nil {
		return err
	}
	if err := s.solr.LoadAgain(ctx, collection); err != nil {
		return fmt.Errorf("%s still does not open, so it stays aside: %w", part, err)
	}
	if err := s.solr.MarkCollection(ctx, part, ""); err != nil {
		return unavailable(err)
	}
	// Only a part that can serve joins its alias. One that is still replaying its log does at a later Prepare.
	if err := errors.Join(s.syncAlias(ctx, Logs), s.syncAlias(ctx, Metrics)); err != nil {
		return err
	}
	return s.logNotice(ctx, "INFO", part, fmt.Sprintf("Put %s back", part))
}

// DeleteSetAside deletes a part that has been set aside, with its files.
func (s *Store) DeleteSetAside(ctx context.Context, part string) error {
	if _, err := s.findSetAside(ctx, part); err != nil {
		return err
	}
	if err := s.solr.DeleteCollection(ctx, part); err != nil {
		return unavailable(err)
	}
	if _, err := s.readLayout(ctx); err != nil {
		return err
	}
	return s.logNotice(ctx, "WARN", part, fmt.Sprintf("Deleted %s, which had been set aside", part))
}
