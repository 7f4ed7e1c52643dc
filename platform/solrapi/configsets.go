package solrapi

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"strings"
)

// v2 is a client of the same nodes' API under /api.
func (c *Client) v2() *Client {
	var nodes []string
	for _, node := range c.nodes {
		nodes = append(nodes, strings.TrimSuffix(node, "/solr")+"/api")
	}
	return c.With(nodes...)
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

// UseConfigSet gives a collection another configset, and reloads it.
func (c *Client) UseConfigSet(ctx context.Context, collection, name string) error {
	return c.change(ctx, "MODIFYCOLLECTION", url.Values{"collection": {collection}, "collection.configName": {name}})
}

// DeleteConfigSet deletes a configset. Solr refuses while a collection uses it.
func (c *Client) DeleteConfigSet(ctx context.Context, name string) error {
	return c.Do(ctx, Request{Path: "admin/configs", Params: url.Values{"action": {"DELETE"}, "name": {name}}}, nil)
}

// DownloadConfigSet returns the content of each of a configset's files, by its path.
func (c *Client) DownloadConfigSet(ctx context.Context, name string) (map[string][]byte, error) {
	files := map[string][]byte{}
	return files, c.v2().download(ctx, "/configs/"+name, "", files)
}

func (c *Client) download(ctx context.Context, root, folder string, files map[string][]byte) error {
	znode := path.Join(root, folder)
	var listing map[string]json.RawMessage
	if err := c.Do(ctx, zooKeeperRequest("children", znode), &listing); err != nil {
		return err
	}
	var children map[string]struct{ Children, DataLength int }
	if err := json.Unmarshal(listing[znode], &children); err != nil {
		return fmt.Errorf("list %s in ZooKeeper: %w", znode, err)
	}
	for child, stat := range children {
		var err error
		name := path.Join(folder, child)
		switch {
		case !fs.ValidPath(name):
			err = fmt.Errorf("%q cannot name a file", name)
		case stat.Children > 0:
			err = c.download(ctx, root, name, files)
		case stat.DataLength == 0:
			files[name] = nil
		default:
			request := zooKeeperRequest("data", path.Join(root, name))
			request.Accept = "application/vnd.apache.solr.raw"
			files[name], _, err = c.read(ctx, request)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func zooKeeperRequest(what, znode string) Request {
	return Request{Path: "cluster/zookeeper/" + what + (&url.URL{Path: znode}).EscapedPath()}
}
