package fleet

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"time"

	"github.com/go-zookeeper/zk"

	"helioscope/platform/cluster"
)

// prepareChroot makes a remote cluster's chroot with security.json in it, so that no node is ever open.
// What is there stays, with the accounts that the site has added since, and gains only the rules that it lacks.
func prepareChroot(ctx context.Context, home cluster.Home, c *cluster.Cluster) error {
	return inEnsemble(ctx, home, c, "prepare", func(session *zk.Conn, ensemble *cluster.Cluster) error {
		if _, err := session.SetACL("/", append(zk.DigestACL(zk.PermAll, rootUser, ensemble.Secrets[rootSecret]), zk.WorldACL(zk.PermRead)...), -1); err != nil {
			return err
		}
		owner := zk.DigestACL(zk.PermAll, chrootUser, c.Secrets[chrootSecret])
		// In one transaction, so that the first is never there without the second.
		_, err := session.Multi(
			&zk.CreateRequest{Path: c.Chroot, Acl: owner}, &zk.CreateRequest{Path: c.Chroot + "/security.json", Data: securityJSON(c), Acl: owner})
		if errors.Is(err, zk.ErrNodeExists) {
			return updateSecurity(session, c.Chroot+"/security.json")
		}
		return err
	})
}

// deleteChroot is the last chance to, as no one else has the cluster's account.
func deleteChroot(ctx context.Context, home cluster.Home, c *cluster.Cluster) error {
	return inEnsemble(ctx, home, c, "delete", func(session *zk.Conn, _ *cluster.Cluster) error { return deleteTree(session, c.Chroot) })
}

func deleteTree(session *zk.Conn, path string) error {
	children, _, err := session.Children(path)
	for _, child := range children {
		if err := deleteTree(session, path+"/"+child); err != nil {
			return err
		}
	}
	if err == nil {
		err = session.Delete(path, -1)
	}
	if errors.Is(err, zk.ErrNoNode) {
		return nil
	}
	return err
}

// inEnsemble works through the first server that can, with the accounts of both the root and the chroot.
func inEnsemble(ctx context.Context, home cluster.Home, c *cluster.Cluster, verb string, work func(*zk.Conn, *cluster.Cluster) error) error {
	ensemble, err := home.LoadAs(cluster.ZooKeeper, c.ZooKeeper)
	if err != nil {
		return err
	}
	err = errors.New("it has no servers")
	for _, server := range ensemble.MembersOf("zookeeper") {
		if err = inSession(ctx, ensemble, server, func(session *zk.Conn) error {
			for _, account := range []string{rootUser + ":" + ensemble.Secrets[rootSecret], chrootUser + ":" + c.Secrets[chrootSecret]} {
				if err := session.AddAuth("digest", []byte(account)); err != nil {
					return err
				}
			}
			return work(session, ensemble)
		}); err == nil {
			return nil
		}
	}
	return fmt.Errorf("could not %s its chroot %s in %s (%w); `helio status %[3]s` shows whether that has a quorum", verb, c.Chroot, ensemble.Name, err)
}

// inSession talks to a server on its own loopback.
func inSession(ctx context.Context, ensemble *cluster.Cluster, server cluster.Member, work func(*zk.Conn) error) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	address := loopbackAddress(server)
	conn, err := ensemble.From(server)(ctx, "tcp", address)
	if err != nil {
		return err
	}
	defer conn.Close()
	// The library would dial again for ever. With one connection, its loss fails the work.
	unused := make(chan net.Conn, 1)
	unused <- conn
	session, _, err := zk.Connect([]string{address}, 30*time.Second, zk.WithLogger(log.New(io.Discard, "", 0)),
		zk.WithDialer(func(string, string, time.Duration) (net.Conn, error) {
			select {
			case conn := <-unused:
				return conn, nil
			default:
				return nil, net.ErrClosed
			}
		}))
	if err != nil {
		return err
	}
	defer session.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	return work(session)
}
