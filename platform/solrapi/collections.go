package solrapi

import (
	"context"
	"encoding/json"
	"fmt"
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
		"name": {spec.Name}, "numShards": {strconv.Itoa(spec.Shards)}, "replicationFactor": {strconv.Itoa(spec.Replicas)},
		"waitForFinalState": {"true"},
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
	// The reply only names the core that failed, so ask the nodes for the reason.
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

// MarkCollection sets a collection's Mark in the cluster's state, or removes it for "". It works while the cores are down.
func (c *Client) MarkCollection(ctx context.Context, name, mark string) error {
	return c.change(ctx, "MODIFYCOLLECTION", url.Values{"collection": {name}, "property.helio": {mark}})
}

// SetAlias creates or replaces an alias.
func (c *Client) SetAlias(ctx context.Context, name string, collections []string) error {
	return c.change(ctx, "CREATEALIAS", url.Values{"name": {name}, "collections": {strings.Join(collections, ",")}})
}
