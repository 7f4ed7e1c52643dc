// Package ec2 makes, finds and ends the machines of a cluster on Amazon EC2. Their services are the provider ssh's work.
// Tags are the truth about what exists, so every step can be repeated after a failure.
package ec2

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"helioscope/platform/cluster"
	"helioscope/platform/progress"
	"helioscope/platform/remote"
	"helioscope/provisioning/lifecycle"
)

// maxAttempts is how often the SDK sends a request that is throttled or fails on the way.
const maxAttempts = 8

// Provider is the source of machines for clusters on EC2. It calls AWS only when one of its methods is called.
type Provider struct {
	home   cluster.Home
	report *progress.Reporter
	run    func(context.Context, cluster.Host, remote.Command) (string, error)
	// pause is the time between two looks at something that is under way.
	pause time.Duration
}

var _ interface {
	lifecycle.Ordered
	lifecycle.Disposable
	lifecycle.Firewall
	lifecycle.WithRoles
} = (*Provider)(nil)

// New returns a Provider that takes its credentials from where the AWS CLI does.
func New(home cluster.Home, ssh *remote.Pool, report *progress.Reporter) *Provider {
	return &Provider{home: home, report: report, pause: usualPause, run: func(ctx context.Context, host cluster.Host, command remote.Command) (string, error) {
		return ssh.Host(host).Output(ctx, command)
	}}
}

// session is one cluster in its region.
type session struct {
	*Provider
	// api must never get into an interface value, even inside a struct: the linker would keep every one of EC2's calls.
	api     *ec2.Client
	cluster *cluster.Cluster
	order   LaunchSpec
}

var errNoRegion = errors.New("no AWS region is chosen; give --region, or set AWS_REGION")

// configure takes the region of the user's AWS settings, if given none.
func (p *Provider) configure(ctx context.Context, region string) (aws.Config, error) {
	settings, err := config.LoadDefaultConfig(ctx, config.WithRegion(region), config.WithRetryer(func() aws.Retryer {
		return retry.NewStandard(func(o *retry.StandardOptions) {
			// The SDK's own budget of retries runs out when many hosts are throttled at once.
			o.MaxAttempts, o.MaxBackoff, o.RateLimiter = maxAttempts, 2*p.pause, ratelimit.None
		})
	}))
	if err != nil {
		return settings, fmt.Errorf("read the AWS settings: %w; check AWS_PROFILE against `aws configure list-profiles`, and the file ~/.aws/config", err)
	}
	if settings.Region == "" {
		return settings, errNoRegion
	}
	if _, err := settings.Credentials.Retrieve(ctx); err != nil {
		return settings, fmt.Errorf("there are no AWS credentials; set AWS_PROFILE, or log in as for the AWS CLI (%w)", err)
	}
	return settings, nil
}

// An id has none of the wildcards of EC2's filters.
var validID = regexp.MustCompile(`^[a-zA-Z0-9-]{6,40}$`)

func checkID(id string) error {
	if !validID.MatchString(id) {
		return fmt.Errorf("%.60q is not a cluster's id; `helio list --all-users` shows the ids", id)
	}
	return nil
}

func (p *Provider) open(ctx context.Context, c *cluster.Cluster) (*session, error) {
	order, err := readOrder(c)
	if err != nil {
		return nil, err
	}
	return p.openWith(ctx, c, order)
}

// openWith fills in the order's region and account, where it has none.
func (p *Provider) openWith(ctx context.Context, c *cluster.Cluster, order LaunchSpec) (*session, error) {
	if err := checkID(c.ID); err != nil {
		return nil, err
	}
	settings, err := p.configure(ctx, order.Region)
	if err != nil {
		return nil, err
	}
	caller, err := sts.NewFromConfig(settings).GetCallerIdentity(ctx, nil)
	if err != nil {
		return nil, failed("log in to AWS", err)
	}
	// In another account nothing is found: creating would make it all again, and destroying would forget what still runs.
	account := aws.ToString(caller.Account)
	if order.Account != "" && order.Account != account {
		return nil, fmt.Errorf("%s is in the AWS account %s, and these credentials are for %s; set AWS_PROFILE to one for its account", c.Name, order.Account, account)
	}
	order.Region, order.Account = settings.Region, account
	return &session{Provider: p, api: ec2.NewFromConfig(settings), cluster: c, order: order}, nil
}

func (s *session) say(format string, args ...any) {
	s.report.Say("%s: %s", s.cluster.Name, fmt.Sprintf(format, args...))
}

// resourceName names the cluster's security group and its key pair.
func (s *session) resourceName() string { return "helio-" + s.cluster.Name + "-" + s.cluster.ID }

// hostCount is how many machines the cluster should have. Their indexes start at 1.
func (s *session) hostCount() int {
	if s.cluster.Role == cluster.Meta {
		return 1
	}
	perHost := max(s.cluster.NodesPerHost, 1)
	return (s.cluster.Nodes + perHost - 1) / perHost
}

func (s *session) hostName(index int) string { return fmt.Sprintf("%s-%d", s.cluster.Name, index) }
