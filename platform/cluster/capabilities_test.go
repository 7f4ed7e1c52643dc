package cluster

import "testing"

func TestCapabilitiesFollowFromTheRecord(t *testing.T) {
	for name, c := range map[string]struct {
		record     Cluster
		has, lacks Capability
	}{
		"no provider means local":   {Cluster{}, LocalProcesses | ProcessControl | ManagedSolr, OwnHosts},
		"the engine runs Compose":   {Cluster{Provider: InContainers}, FileAccess | VendorImages, ProcessControl},
		"EC2 is reached over SSH":   {Cluster{Provider: OnEC2}, OwnHosts | SSHAccess | ManagedSolr, LocalProcesses},
		"adopted over SSH":          {Cluster{Provider: OverSSH, Adopted: true}, SSHAccess | ProcessControl, ManagedSolr},
		"a bundle is out of reach":  {Cluster{Provider: ByBundle, Adopted: true}, OwnHosts, FileAccess},
		"a provider of later helio": {Cluster{Provider: "other"}, ManagedSolr, ProcessControl},
	} {
		if !c.record.Has(c.has) || c.record.Has(c.lacks) || c.record.Has(c.has|c.lacks) {
			t.Errorf("%s: want %b and not %b", name, c.has, c.lacks)
		}
	}
}

func TestEveryClusterOnOtherHostsNeedsAuthentication(t *testing.T) {
	for provider := range providerTraits {
		c := Cluster{Provider: provider}
		if c.Has(OwnHosts) != c.Needs(Authentication) {
			t.Errorf("%s: has its own hosts: %t", provider, c.Has(OwnHosts))
		}
	}
}
