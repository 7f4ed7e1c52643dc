package solrapi

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"strconv"
	"strings"
)

func (c *Client) admin(ctx context.Context, action string, params url.Values, reply any) error {
	params.Set("action", action)
	return c.Do(ctx, Request{Path: "admin/collections", Params: params}, reply)
}

// change runs an action that Solr can answer with 200 though it failed on some node.
func (c *Client) change(ctx context.Context, action string, params url.Values) error {
	var reply struct{ Failure json.RawMessage }
	if err := c.admin(ctx, action, params, &reply); err != nil {
		return err
	}
	if reply.Failure != nil {
		return &Error{Status: http.StatusInternalServerError, Message: fmt.Sprintf("%.500s", reply.Failure)}
	}
	return nil
}

// CollectionSpec is a collection to create.
type CollectionSpec struct {
	Name, ConfigSet  string
	Shards, Replicas int
}

// CreateCollection creates a collection and waits for its replicas.
func (c *Client) CreateCollection(ctx context.Context, spec CollectionSpec) error {
	params := url.Values{
		"name": {spec.Name}, "numShards": {strconv.Itoa(spec.Shards)}, "replicationFactor": {strconv.Itoa(spec.Replicas)}, "waitForFinalState": {"true"},
	}
	if spec.ConfigSet != "" {
		params.Set("collection.configName", spec.ConfigSet)
	}
	return c.change(ctx, "CREATE", params)
}

// DeleteCollection deletes a collection and its data. Solr refuses while an alias points to it.
func (c *Client) DeleteCollection(ctx context.Context, name string) error {
	return c.change(ctx, "DELETE", url.Values{"name": {name}})
}

// ReloadCollection makes a collection read its configset again.
func (c *Client) ReloadCollection(ctx context.Context, name string) error {
	err := c.change(ctx, "RELOAD", url.Values{"name": {name}})
	if StatusOf(err) == 0 {
		return err
	}
	// The reply only names the core. Its node keeps the reason.
	for _, node := range c.nodes {
		var reply coreStatus
		_ = c.With(node).Do(ctx, coreStatusRequest, &reply)
		for core, reason := range reply.InitFailures {
			if strings.Contains(err.Error(), "["+core+"]") {
				return &Error{Status: StatusOf(err), Message: fmt.Sprintf("%s does not load: %.1000s", core, reason)}
			}
		}
	}
	return err
}

// MarkCollection notes a word on a collection in the cluster's state, or removes it for "". Its cores may be down.
func (c *Client) MarkCollection(ctx context.Context, name, mark string) error {
	return c.change(ctx, "MODIFYCOLLECTION", url.Values{"collection": {name}, "property.helio": {mark}})
}

// SetAlias creates or replaces an alias.
func (c *Client) SetAlias(ctx context.Context, name string, collections []string) error {
	return c.change(ctx, "CREATEALIAS", url.Values{"name": {name}, "collections": {strings.Join(collections, ",")}})
}

// ConfigSets lists the configsets in ZooKeeper.
func (c *Client) ConfigSets(ctx context.Context) ([]string, error) {
	var reply struct{ ConfigSets []string }
	err := c.Do(ctx, Request{Path: "admin/configs", Params: url.Values{"action": {"LIST"}}}, &reply)
	return reply.ConfigSets, err
}

// UploadConfigSet creates or replaces a configset from a folder with solrconfig.xml at its top.
func (c *Client) UploadConfigSet(ctx context.Context, name string, files fs.FS) error {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	if err := archive.AddFS(files); err != nil {
		return fmt.Errorf("pack the configset: %w", err)
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return c.Do(ctx, Request{
		Path:   "admin/configs",
		Params: url.Values{"action": {"UPLOAD"}, "name": {name}, "overwrite": {"true"}, "cleanup": {"true"}},
		Body:   packed.Bytes(), ContentType: "application/octet-stream",
	}, nil)
}
