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

// prepareChroot makes a cluster's chroot with security.json in it, so that no node ever runs without a login.
// An existing security.json keeps the accounts that the site has added since, and gains only the rules that it lacks.
func prepareChroot(ctx context.Context, home cluster.Home, c *cluster.Cluster) error {
	return inEnsemble(ctx, home, c, "prepare", func(session *zk.Conn, ensemble *cluster.Cluster) error {
		rootACL := append(zk.DigestACL(zk.PermAll, rootUser, ensemble.Secrets[rootSecret]), zk.WorldACL(zk.PermRead)...)
		if _, err := session.SetACL("/", rootACL, -1); err != nil {
			return err
		}
		owner := zk.DigestACL(zk.PermAll, chrootUser, c.Secrets[chrootSecret])
		securityPath := c.Chroot + "/security.json"
		// One transaction makes both, so that the chroot never exists without security.json.
		_, err := session.Multi(
			&zk.CreateRequest{Path: c.Chroot, Acl: owner},
			&zk.CreateRequest{Path: securityPath, Data: securityJSON(c), Acl: owner})
		if errors.Is(err, zk.ErrNodeExists) {
			return updateSecurity(session, securityPath)
		}
		return err
	})
}

// deleteChroot runs when the cluster is destroyed. Afterwards no one would have the account that may delete it.
func deleteChroot(ctx context.Context, home cluster.Home, c *cluster.Cluster) error {
	return inEnsemble(ctx, home, c, "delete", func(session *zk.Conn, _ *cluster.Cluster) error { return deleteTree(session, c.Chroot) })
}

func deleteTree(session *zk.Conn, path string) error {
	children, _, err := session.Children(path)
	if err != nil {
		return ignoreNoNode(err)
	}
	for _, child := range children {
		if err := deleteTree(session, path+"/"+child); err != nil {
			return err
		}
	}
	return ignoreNoNode(session.Delete(path, -1))
}

func ignoreNoNode(err error) error {
	if errors.Is(err, zk.ErrNoNode) {
		return nil
	}
	return err
}

// inEnsemble tries work on each server in turn until it succeeds, with the accounts of both the root and the chroot.
func inEnsemble(
	ctx context.Context, home cluster.Home, c *cluster.Cluster, verb string, work func(*zk.Conn, *cluster.Cluster) error,
) error {
	ensemble, err := home.LoadAs(cluster.ZooKeeper, c.ZooKeeper)
	if err != nil {
		return err
	}
	logInAndWork := func(session *zk.Conn) error {
		for _, account := range []string{rootUser + ":" + ensemble.Secrets[rootSecret], chrootUser + ":" + c.Secrets[chrootSecret]} {
			if err := session.AddAuth("digest", []byte(account)); err != nil {
				return err
			}
		}
		return work(session, ensemble)
	}
	failure := errors.New("it has no servers")
	for _, server := range ensemble.MembersOf("zookeeper") {
		failure = inSession(ctx, ensemble, server, logInAndWork)
		if failure == nil {
			return nil
		}
	}
	return fmt.Errorf("could not %s its chroot %s in %s (%w); `helio status %[3]s` shows whether that has a quorum",
		verb, c.Chroot, ensemble.Name, failure)
}

// inSession runs work in a session with one server, by the port on its host's loopback.
func inSession(ctx context.Context, ensemble *cluster.Cluster, server cluster.Member, work func(*zk.Conn) error) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	address := loopbackAddress(server)
	conn, err := ensemble.From(server)(ctx, "tcp", address)
	if err != nil {
		return err
	}
	defer conn.Close()
	// The library would reconnect for ever. It gets only this one connection, so that losing it fails the work.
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
