package store

import (
	"context"
	"fmt"
	"slices"
)

// Commit makes a hard commit of a collection, and fails unless the commit has all of the ids. It reorders them.
//
// Solr's answer to an update does not mean that the documents are safe, though it syncs its update log first. When a
// write to the index fails, as on a full disk, Solr opens the index again at its last hard commit and goes on, and its
// next commit closes the log unreplayed. So nothing counts as stored until it has been found in a hard commit.
func (c *Client) Commit(ctx context.Context, collection string, ids []string) error {
	l, err := c.Layout(ctx)
	if err != nil {
		return err
	}
	slices.Sort(ids)
	ids = slices.Compact(ids)
	found, err := c.Solr.CommitAndCount(ctx, l.Collections[collection], ids)
	if err != nil {
		return Unavailable(err)
	}
	if found < len(ids) {
		return fmt.Errorf("%w: it has dropped documents that it had just taken, as it does when its disk is full or failing",
			ErrUnavailable)
	}
	return nil
}

// Put stores a slice of documents in the ledger or among the rejects. It returns nil only when their ids are in a commit.
func (c *Client) Put(ctx context.Context, collection string, documents any, ids []string) error {
	l, err := c.Layout(ctx)
	if err != nil {
		return err
	}
	collection = l.resolve(collection)
	if err := c.Solr.Update(ctx, collection, nil, documents); err != nil {
		return Unavailable(err)
	}
	return c.Commit(ctx, collection, ids)
}
