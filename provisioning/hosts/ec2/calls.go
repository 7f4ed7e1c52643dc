package ec2

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/smithy-go"
	"github.com/cenkalti/backoff/v5"
)

const usualPause = 5 * time.Second

// How long to wait until EC2 shows what it has made, and until a machine has started or ended.
const (
	visibilityPatience = 2 * time.Minute
	statePatience      = 15 * time.Minute
)

// pageSize is within the bounds of every call that has pages.
const pageSize int32 = 500

// allPages joins the pages of a listing. The SDK's paginators would put the client into an interface.
func allPages[Item any](page func(token *string) (items []Item, next *string, err error)) ([]Item, error) {
	var all []Item
	for token := (*string)(nil); ; {
		items, next, err := page(token)
		if err != nil {
			return nil, err
		}
		all = append(all, items...)
		if aws.ToString(next) == "" {
			return all, nil
		}
		token = next
	}
}

// notYet is a failure that time may mend.
type notYet struct{ error }

func (n notYet) Unwrap() error { return n.error }

func notYetf(format string, args ...any) error { return notYet{fmt.Errorf(format, args...)} }

// await repeats a step while it fails with notYet, and returns its last error.
func (p *Provider) await(ctx context.Context, patience time.Duration, step func() error) error {
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		err := step()
		_, again := errors.AsType[notYet](err)
		if err != nil && !again {
			err = backoff.Permanent(err)
		}
		return struct{}{}, err
	}, backoff.WithBackOff(backoff.NewConstantBackOff(p.pause)), backoff.WithMaxElapsedTime(patience), backoff.WithMaxTries(uint(patience/usualPause)))
	// So that a wait around this one does not start it again.
	last, ranOut := errors.AsType[notYet](err)
	if ranOut {
		return last.error
	}
	return err
}

// lagging marks the answers that EC2 gives about a resource that not all of its servers know yet.
func lagging(err error) error {
	if hasCode(err, "InvalidGroup.NotFound", "InvalidKeyPair.NotFound", "InvalidInstanceID.NotFound") {
		return notYet{err}
	}
	return err
}

func hasCode(err error, codes ...string) bool {
	refusal, refused := errors.AsType[smithy.APIError](err)
	return refused && slices.Contains(codes, refusal.ErrorCode())
}

// unless drops the refusals which say that the work is done already.
func unless(err error, codes ...string) error {
	if hasCode(err, codes...) {
		return nil
	}
	return err
}

const (
	renewCredentials = "Renew your AWS credentials, or set AWS_PROFILE, and run the same command again."
	raiseQuota       = "Have the account's quota raised, or destroy what `helio list --all-users` shows to be overdue."
)

var adviceByCode = map[string]string{
	"AuthFailure":                        renewCredentials,
	"ExpiredToken":                       renewCredentials,
	"InvalidClientTokenId":               renewCredentials,
	"RequestExpired":                     renewCredentials,
	"UnauthorizedOperation":              "Allow your AWS user the IAM actions that docs/ec2.md lists.",
	"InstanceLimitExceeded":              raiseQuota,
	"VcpuLimitExceeded":                  raiseQuota,
	"RulesPerSecurityGroupLimitExceeded": "Give fewer operator ranges, or have the quota of rules for a security group raised.",
	"InsufficientInstanceCapacity":       "Run the same command later. While the cluster has no machine, it may name another --zone or --instance-type.",
	"RequestLimitExceeded":               "The account is making too many calls. Run the same command again.",
	"OperationNotPermitted":              "If the instance has termination protection, turn that off first.",
}

// refusal is EC2's own words, without the SDK's around them.
type refusal struct{ smithy.APIError }

func (r refusal) Unwrap() error { return r.APIError }

func (r refusal) Error() string {
	text := fmt.Sprintf("%.400s (%s)", r.ErrorMessage(), r.ErrorCode())
	advice := adviceByCode[r.ErrorCode()]
	if advice != "" {
		text += "\n" + advice
	}
	return text
}

// failed names the step that a call was for. It leaves nil alone.
func failed(step string, err error) error {
	if err == nil {
		return nil
	}
	answer, refused := errors.AsType[smithy.APIError](err)
	if refused {
		err = refusal{answer}
	}
	return fmt.Errorf("could not %s: %w", step, err)
}
