package ec2

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"helioscope/platform/cluster"
	"helioscope/platform/parallel"
	"helioscope/platform/remote"
)

// Create launches the machines that are missing and starts those that are stopped.
// It returns when each accepts a login and has its instance stores mounted.
func (p *Provider) Create(ctx context.Context, c *cluster.Cluster) ([]cluster.Host, error) {
	plan, err := p.newPlan(ctx, c)
	if err != nil {
		return nil, err
	}
	hosts, err := plan.apply(ctx)
	if err != nil {
		return nil, fmt.Errorf("%w\nWhat was made stays, and is paid for. "+
			"`helio %s new %s` goes on from here, and `helio destroy %[3]s` removes it", err, c.Role.Command(), c.Name)
	}
	return hosts, nil
}

func (p *plan) apply(ctx context.Context) ([]cluster.Host, error) {
	group, err := p.ensureGroup(ctx)
	if err != nil {
		return nil, err
	}
	if err := p.setRules(ctx, group, p.ownRules(group), isOwnRule); err != nil {
		return nil, err
	}
	if err := p.launchMissing(ctx, group); err != nil {
		return nil, err
	}
	if err := p.updateExpiry(ctx); err != nil {
		return nil, err
	}
	stores, err := p.countStores(ctx)
	if err != nil {
		return nil, err
	}
	hosts := make([]cluster.Host, len(p.machines))
	return hosts, p.report.During(p.cluster.Name+": waiting for its machines", func() error {
		if err := p.awaitRunning(ctx); err != nil {
			return err
		}
		if err := p.attachProfiles(ctx); err != nil {
			return err
		}
		return parallel.Each(p.machines, func(i int, instance types.Instance) error {
			hosts[i] = p.host(i+1, instance)
			return p.prepare(ctx, &hosts[i], stores[instance.InstanceType])
		})
	})
}

// updateExpiry tags the machines that were launched with another lifetime.
func (p *plan) updateExpiry(ctx context.Context) error {
	expiry := p.expiryTag()
	var stale []string
	for _, instance := range p.machines {
		if tagValue(instance.Tags, tagExpires) != *expiry.Value {
			stale = append(stale, idOf(instance))
		}
	}
	if stale == nil {
		return nil
	}
	return couldNot("change the lifetime", await(ctx, visibilityTimeout, func() error {
		_, err := p.api.CreateTags(ctx, &ec2.CreateTagsInput{Resources: stale, Tags: []types.Tag{expiry}})
		return retryIfNotFound(err)
	}))
}

// awaitRunning starts the machines that are stopped, and waits until all run and have an address.
// It replaces each entry of p.machines with EC2's latest description.
func (p *plan) awaitRunning(ctx context.Context) error {
	ids := idsOf(p.machines)
	started := map[string]bool{}
	return await(ctx, stateTimeout, func() (notReady error) {
		current, err := describeInstances(ctx, p.api, filter("instance-id", ids...))
		if err != nil {
			return err
		}
		for i, id := range ids {
			name := fmt.Sprintf("%s (%s)", p.hostName(i+1), id)
			at := slices.Index(idsOf(current), id)
			if at < 0 {
				notReady = retryablef("EC2 does not show %s", name)
				continue
			}
			instance := current[at]
			p.machines[i] = instance
			if hasEnded(instance) {
				reason := cmp.Or(instance.StateReason, &types.StateReason{})
				return fmt.Errorf("EC2 has terminated %s: %s", name, aws.ToString(reason.Message))
			}
			state := stateOf(instance)
			if state == types.InstanceStateNameStopped && !started[id] {
				p.say("start %s, which is stopped", name)
				if _, err := p.api.StartInstances(ctx, &ec2.StartInstancesInput{InstanceIds: []string{id}}); err != nil {
					return couldNot("start "+name, err)
				}
				started[id] = true
			}
			if state != types.InstanceStateNameRunning {
				notReady = retryablef("%s is still %s", name, state)
			} else if p.loginAddress(instance) == "" {
				notReady = retryablef("%s has no public address; give it one, or reach it with --jump", name)
			}
		}
		return notReady
	})
}

func (s *session) loginAddress(instance types.Instance) string {
	if *s.spec.Private || s.spec.hasJump() {
		return aws.ToString(instance.PrivateIpAddress)
	}
	return aws.ToString(instance.PublicIpAddress)
}

// host is the record of an instance that has been launched.
func (s *session) host(index int, instance types.Instance) cluster.Host {
	return cluster.Host{
		Name:     s.hostName(index),
		Address:  aws.ToString(instance.PrivateIpAddress),
		Instance: idOf(instance),
		Type:     string(instance.InstanceType),
		Login: cluster.Login{
			Destination:  s.loginAddress(instance),
			Port:         sshPort,
			User:         s.spec.SSHUser,
			Jump:         s.spec.Jump,
			IdentityFile: s.keyPath(),
			// Each instance has a file of its own, as EC2 gives the same address to one instance after another.
			KnownHostsFile: s.sshFile("known_hosts." + idOf(instance)),
		},
	}
}

// prepare waits until a running machine accepts a login, and then mounts its instance stores.
func (p *plan) prepare(ctx context.Context, host *cluster.Host, stores int) error {
	pinned, err := p.pinHostKeys(ctx, *host)
	if err != nil {
		return err
	}
	// Only this first login may record a key, so the record never has a host that trusts whatever answers.
	first := *host
	first.Login.AcceptNewKey = !pinned
	err = await(ctx, bootTimeout, func() error {
		_, err := p.run(ctx, first, remote.Command{Script: "true", Root: true})
		// sshd may answer before cloud-init has installed our key, or the right to use sudo.
		if errors.Is(err, remote.ErrUnreachable) || errors.Is(err, remote.ErrLogin) || errors.Is(err, remote.ErrSudo) {
			return retryable{err}
		}
		return err
	})
	switch {
	case errors.Is(err, remote.ErrUnreachable):
		return fmt.Errorf("%w\nSSH is open to %v only: check --operator-range, and that the subnet has a route to you", err, p.operators)
	case errors.Is(err, remote.ErrLogin):
		return fmt.Errorf("%w\nIf the image's user is not %s, name it with --ssh-user", err, p.spec.SSHUser)
	case err != nil:
		return err
	case stores == 0:
		return nil
	}
	return p.mountStores(ctx, host, stores)
}
