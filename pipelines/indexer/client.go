package indexer

import (
	"bytes"
	"context"
	"encoding/json"

	"helioscope/platform/httpapi"
)

// Client calls an indexer's routes.
type Client struct {
	httpapi.Client
}

// postJSON sends a value as the body of a request.
func (c Client) postJSON(ctx context.Context, path string, value, reply any) error {
	body, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return c.Post(ctx, path, bytes.NewReader(body), reply)
}
