// Package ec2 launches, finds and terminates the machines of a cluster on Amazon EC2. The systemd runner runs their services.
// Only tags say what exists, so every step can be repeated after a failure.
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
)

// The SDK sends a request this often, and pauses up to this long, when it is throttled or the network fails.
const (
	maxAttempts = 8
	maxBackoff  = 10 * time.Second
)

// Provider is the source of machines for clusters on EC2. It calls AWS only when one of its methods is called.
type Provider struct {
	home   cluster.Home
	report *progress.Reporter
	// run runs a command on a host, and returns its output.
	run func(context.Context, cluster.Host, remote.Command) (string, error)
}

// New returns a Provider that takes its credentials from where the AWS CLI does.
func New(home cluster.Home, ssh *remote.Pool, report *progress.Reporter) *Provider {
	run := func(ctx context.Context, host cluster.Host, command remote.Command) (string, error) {
		return ssh.Host(host).Output(ctx, command)
	}
	return &Provider{home, report, run}
}

// session is a login to AWS for the work on one cluster.
type session struct {
	*Provider
	// api must never get into an interface value, even inside a struct: the linker would keep every one of EC2's calls.
	api     *ec2.Client
	cluster *cluster.Cluster
	spec    LaunchSpec
}

var errNoRegion = errors.New("no AWS region is chosen; give --region, or set AWS_REGION")

// loadSettings reads the user's AWS settings and credentials. A region other than DefaultRegion replaces theirs.
func loadSettings(ctx context.Context, region string) (aws.Config, error) {
	settings, err := config.LoadDefaultConfig(ctx, config.WithRegion(region), config.WithRetryer(newRetryer))
	if err != nil {
		return settings, fmt.Errorf("read the AWS settings: %w; "+
			"check AWS_PROFILE against `aws configure list-profiles`, and the file ~/.aws/config", err)
	}
	if settings.Region == "" {
		return settings, errNoRegion
	}
	if _, err := settings.Credentials.Retrieve(ctx); err != nil {
		return settings, fmt.Errorf("there are no AWS credentials; set AWS_PROFILE, or log in as for the AWS CLI (%w)", err)
	}
	return settings, nil
}

func newRetryer() aws.Retryer {
	return retry.NewStandard(func(o *retry.StandardOptions) {
		o.MaxAttempts = maxAttempts
		o.MaxBackoff = maxBackoff
		// The SDK's own budget of retries runs out when many hosts are throttled at once.
		o.RateLimiter = ratelimit.None
	})
}

// validID allows none of the wildcards of EC2's filters, with which an id could match other clusters' resources.
var validID = regexp.MustCompile(`^[a-zA-Z0-9-]{6,40}$`)

func checkID(id string) error {
	if !validID.MatchString(id) {
		return fmt.Errorf("%.60q is not a cluster's id; `helio list --all-users` shows the ids", id)
	}
	return nil
}

// open logs in to AWS with the spec in the cluster's record and any changes to it.
// It fills in the spec's region and account if it has none yet.
func (p *Provider) open(ctx context.Context, c *cluster.Cluster, changes ...cluster.LaunchSpec) (*session, error) {
	spec, err := readSpec(c, changes...)
	if err != nil {
		return nil, err
	}
	if err := checkID(c.ID); err != nil {
		return nil, err
	}
	settings, err := loadSettings(ctx, spec.Region)
	if err != nil {
		return nil, err
	}
	caller, err := sts.NewFromConfig(settings).GetCallerIdentity(ctx, nil)
	if err != nil {
		return nil, couldNot("log in to AWS", err)
	}
	// In another account nothing is found: creating would make it all again, and destroying would forget what still runs.
	account := aws.ToString(caller.Account)
	if spec.Account != "" && spec.Account != account {
		return nil, fmt.Errorf("%s is in the AWS account %s, and these credentials are for %s; set AWS_PROFILE to one for its account",
			c.Name, spec.Account, account)
	}
	spec.Region, spec.Account = settings.Region, account
	return &session{Provider: p, api: ec2.NewFromConfig(settings), cluster: c, spec: spec}, nil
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
