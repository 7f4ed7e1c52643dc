package ec2

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"helioscope/platform/cluster"
	"helioscope/platform/remote"
)

// bootPatience is how long a machine that runs may take to show its host keys, and then to take a login.
const bootPatience = 5 * time.Minute

// Create launches the machines that are missing and starts those that are stopped.
// It returns when each takes a login and has its instance stores mounted.
func (p *Provider) Create(ctx context.Context, c *cluster.Cluster) ([]cluster.Host, error) {
	s, decided, err := p.openAndDecide(ctx, c)
	if err != nil {
		return nil, err
	}
	hosts, err := s.create(ctx, decided)
	if err != nil {
		return nil, fmt.Errorf("%w\nWhat was made stays, and is paid for. `helio %s new %s` goes on from here, and `helio destroy %[3]s` removes it", err, c.Role.Command(), c.Name)
	}
	return hosts, nil
}

func (s *session) create(ctx context.Context, decided *plan) ([]cluster.Host, error) {
	group, err := s.ensureGroup(ctx, decided)
	if err != nil {
		return nil, err
	}
	if err := s.setRules(ctx, group, s.ownRules(group, decided.operators), isOwnRule); err != nil {
		return nil, err
	}
	if decided.launch != nil {
		if err := s.ensureKey(ctx, decided.keys); err != nil {
			return nil, err
		}
	}
	machines := decided.machines
	for i := range machines {
		if idOf(machines[i]) != "" {
			continue
		}
		s.say("%s", s.describeLaunch(decided.launch, i+1))
		machines[i], err = s.launch(ctx, decided.launch, group, i+1)
		if err != nil {
			return nil, err
		}
	}
	if err := s.retag(ctx, machines); err != nil {
		return nil, err
	}
	stores, err := s.countStores(ctx, machines)
	if err != nil {
		return nil, err
	}
	hosts := make([]cluster.Host, len(machines))
	return hosts, s.report.During(s.cluster.Name+": waiting for its machines", func() error {
		if err := s.awaitRunning(ctx, machines); err != nil {
			return err
		}
		if err := s.attachProfiles(ctx, machines, decided.instances); err != nil {
			return err
		}
		failures := make([]error, len(machines))
		var preparing sync.WaitGroup
		for i, instance := range machines {
			hosts[i] = s.host(i+1, instance)
			preparing.Go(func() { failures[i] = s.prepare(ctx, &hosts[i], decided, stores[instance.InstanceType]) })
		}
		preparing.Wait()
		return errors.Join(failures...)
	})
}

// retag gives a changed lifetime to the machines that are there.
func (s *session) retag(ctx context.Context, machines []types.Instance) error {
	expiry := s.expiryTag()
	stale := slices.DeleteFunc(slices.Clone(machines), func(instance types.Instance) bool { return tagValue(instance.Tags, tagExpires) == *expiry.Value })
	if len(stale) == 0 {
		return nil
	}
	return failed("change the lifetime", s.await(ctx, visibilityPatience, func() error {
		_, err := s.api.CreateTags(ctx, &ec2.CreateTagsInput{Resources: idsOf(stale), Tags: []types.Tag{expiry}})
		return lagging(err)
	}))
}

func (s *session) usesPrivateAddresses() bool { return *s.order.Private || s.order.jumps() }

// awaitRunning starts the machines that are stopped, and brings each entry up to date.
func (s *session) awaitRunning(ctx context.Context, machines []types.Instance) error {
	started := map[string]bool{}
	return s.await(ctx, statePatience, func() (waiting error) {
		current, err := describeInstances(ctx, s.api, filter("instance-id", idsOf(machines)...))
		if err != nil {
			return err
		}
		for i, id := range idsOf(machines) {
			name := fmt.Sprintf("%s (%s)", s.hostName(i+1), id)
			at := slices.Index(idsOf(current), id)
			if at < 0 {
				waiting = notYetf("EC2 does not show %s", name)
				continue
			}
			machines[i] = current[at]
			switch state := stateOf(current[at]); {
			case hasEnded(current[at]):
				return fmt.Errorf("EC2 has terminated %s: %s", name, aws.ToString(cmp.Or(current[at].StateReason, &types.StateReason{}).Message))
			case state == types.InstanceStateNameStopped && !started[id]:
				s.say("start %s, which is stopped", name)
				if _, err := s.api.StartInstances(ctx, &ec2.StartInstancesInput{InstanceIds: []string{id}}); err != nil {
					return failed("start "+name, err)
				}
				started[id] = true
				fallthrough
			case state != types.InstanceStateNameRunning:
				waiting = notYetf("%s is still %s", name, state)
			case s.host(i+1, current[at]).Login.Destination == "":
				waiting = notYetf("%s has no public address; give it one, or reach it with --jump", name)
			}
		}
		return waiting
	})
}

func (s *session) host(index int, instance types.Instance) cluster.Host {
	host := cluster.Host{Name: s.hostName(index), Address: aws.ToString(instance.PrivateIpAddress), Instance: idOf(instance), Type: string(instance.InstanceType)}
	if host.Instance == "" {
		return host
	}
	host.Login = cluster.Login{
		Destination: aws.ToString(instance.PublicIpAddress), Port: sshPort, User: s.order.SSHUser, Jump: s.order.Jump,
		IdentityFile: s.keyPath(), KnownHostsFile: s.knownHostsPath(host.Instance),
	}
	if s.usesPrivateAddresses() {
		host.Login.Destination = host.Address
	}
	return host
}

// prepare makes a machine that runs into a host.
func (s *session) prepare(ctx context.Context, host *cluster.Host, decided *plan, stores int) error {
	known, err := s.pinHostKeys(ctx, *host)
	if err != nil {
		return err
	}
	// Only this first login may record a key, so the record never has a host that trusts whatever answers.
	first := *host
	first.Login.AcceptNewKey = !known
	err = s.await(ctx, bootPatience, func() error {
		_, err := s.run(ctx, first, remote.Command{Script: "true", Root: true})
		// sshd may answer before cloud-init has installed our key, or the right to use sudo.
		if errors.Is(err, remote.ErrUnreachable) || errors.Is(err, remote.ErrLogin) || errors.Is(err, remote.ErrSudo) {
			return notYet{err}
		}
		return err
	})
	switch {
	case errors.Is(err, remote.ErrUnreachable):
		return fmt.Errorf("%w\nSSH is open to %v only: check --operator-range, and that the subnet has a route to you", err, decided.operators)
	case errors.Is(err, remote.ErrLogin):
		return fmt.Errorf("%w\nIf the image's user is not %s, name it with --ssh-user", err, s.order.SSHUser)
	case err != nil || stores == 0:
		return err
	}
	return s.mountStores(ctx, host, stores)
}
