package solrapi

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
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
	var listing map[string]json.RawMessage
	if err := c.Do(ctx, zooKeeperRequest("children", path.Join(root, folder)), &listing); err != nil {
		return err
	}
	var children map[string]struct{ Children, DataLength int }
	if err := json.Unmarshal(listing[path.Join(root, folder)], &children); err != nil {
		return fmt.Errorf("list %s in ZooKeeper: %w", path.Join(root, folder), err)
	}
	for child, stat := range children {
		var err error
		switch name := path.Join(folder, child); {
		case !fs.ValidPath(name):
			err = fmt.Errorf("%q cannot name a file", name)
		case stat.Children > 0:
			err = c.download(ctx, root, name, files)
		case stat.DataLength == 0:
			files[name] = nil
		default:
			files[name], err = c.read(ctx, zooKeeperRequest("data", path.Join(root, name)))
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

func (c *Client) read(ctx context.Context, request Request) ([]byte, error) {
	request.Accept = "application/vnd.apache.solr.raw"
	response, err := c.Open(ctx, request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = &Error{Status: response.StatusCode, Message: errorMessage(body)}
	}
	return body, err
}
