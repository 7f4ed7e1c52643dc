package ec2

import (
	"errors"
	"fmt"
	"slices"

	"github.com/aws/smithy-go"
)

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
	"RequestLimitExceeded":               "The account is making too many calls. Run the same command again.",
	"OperationNotPermitted":              "If the instance has termination protection, turn that off first.",
	"InsufficientInstanceCapacity": "Run the same command later. " +
		"While the cluster has no machine, it may name another --zone or --instance-type.",
}

// apiError shows EC2's own message and code with our advice, and none of the text that the SDK puts around them.
type apiError struct{ smithy.APIError }

func (e apiError) Error() string {
	text := fmt.Sprintf("%.400s (%s)", e.ErrorMessage(), e.ErrorCode())
	advice := adviceByCode[e.ErrorCode()]
	if advice != "" {
		text += "\n" + advice
	}
	return text
}

// couldNot says which step an error belongs to. It returns nil for nil.
func couldNot(step string, err error) error {
	if err == nil {
		return nil
	}
	apiErr, fromEC2 := errors.AsType[smithy.APIError](err)
	if fromEC2 {
		err = apiError{apiErr}
	}
	return fmt.Errorf("could not %s: %w", step, err)
}

func hasCode(err error, codes ...string) bool {
	apiErr, fromEC2 := errors.AsType[smithy.APIError](err)
	return fromEC2 && slices.Contains(codes, apiErr.ErrorCode())
}

// ignoreCodes returns nil for an error with one of these codes, and any other error as it is.
func ignoreCodes(err error, codes ...string) error {
	if hasCode(err, codes...) {
		return nil
	}
	return err
}
