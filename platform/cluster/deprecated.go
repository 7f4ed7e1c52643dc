package cluster

// Remote is going away.
//
// Deprecated: use Has(OwnHosts) or Needs(Authentication).
func (c *Cluster) Remote() bool { return c.Has(OwnHosts) }

// HasLogins is going away.
//
// Deprecated: use Has(SSHAccess).
func (c *Cluster) HasLogins() bool { return c.Has(SSHAccess) }
