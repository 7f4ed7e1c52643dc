package console

import "helioscope/meta-node/api/client"

// Client calls the API.
//
// Deprecated: use client.Client.
type Client = client.Client
