package fleet

import (
	_ "embed"
	"errors"
	"fmt"

	"helioscope/platform/cluster"
	"helioscope/platform/pki"
	"helioscope/platform/service"
)

//go:embed zookeeper-client.policy.tmpl
var zooKeeperClientPolicy string

// An ensemble's servers share a certificate from its authority. Its clients share a self-signed one, so they cannot join the quorum.
const serverIdentity, clientIdentity = "server", "client"

// The accounts in ZooKeeper's ACLs. The ensemble's owns the root, and each Solr cluster's owns its chroot.
const (
	rootUser, rootSecret     = "helio", "zookeeper_root_password"
	chrootUser, chrootSecret = "solr", "zookeeper_password"
)

func certifyEnsemble(c *cluster.Cluster) error {
	return errors.Join(c.CertifyPeers(serverIdentity), c.SelfSign(clientIdentity))
}

// EnsembleAccess is what a client of an ensemble shows and trusts. For a local ensemble it is empty.
func EnsembleAccess(ensemble *cluster.Cluster) pki.Mutual {
	return pki.Mutual{Own: ensemble.Certificate(clientIdentity), Authority: ensemble.Certificate(cluster.Authority).Certificate}
}

// zooKeeperClient lets a Solr node into a remote ensemble, and makes it protect each znode that it creates there.
func zooKeeperClient(site service.Site, c, ensemble *cluster.Cluster) service.Addon {
	const own, trusted, credentials = "zookeeper/client.pem", "zookeeper/authority.pem", "zookeeper/credentials.properties"
	access := EnsembleAccess(ensemble)
	login := fmt.Appendf(nil, "zkDigestUsername=%s\nzkDigestPassword=%s\n", chrootUser, c.Secrets[chrootSecret])
	return service.Addon{
		Files: []service.File{
			{Name: own, Content: []byte(access.Own.Key + access.Own.Certificate), Secret: true},
			{Name: trusted, Content: []byte(access.Authority)},
			{Name: credentials, Content: login, Secret: true},
		},
		JavaOptions: []string{
			"-Dzookeeper.client.secure=true", "-Dzookeeper.clientCnxnSocket=org.apache.zookeeper.ClientCnxnSocketNetty",
			"-Dzookeeper.ssl.keyStore.location=" + site.Path(own), "-Dzookeeper.ssl.trustStore.location=" + site.Path(trusted),
			// Under the security manager, Netty's flight recorder events fail every connection.
			"-Dio.netty.jfr.enabled=false",
			"-DzkACLProvider=org.apache.solr.common.cloud.DigestZkACLProvider",
			"-DzkCredentialsProvider=org.apache.solr.common.cloud.DigestZkCredentialsProvider",
			"-DzkCredentialsInjector=org.apache.solr.common.cloud.VMParamsZkCredentialsInjector",
			"-DzkDigestCredentialsFile=" + site.Path(credentials),
		},
		Grants: service.Render(zooKeeperClientPolicy, site),
	}
}
