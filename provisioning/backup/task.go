package backup

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"helioscope/platform/delay"
	"helioscope/platform/solrapi"
)

const (
	pollInterval = time.Second
	// silencePatience outlasts the restart of a node.
	silencePatience = 5 * time.Minute
)

// task is a request that goes on in Solr when the command is interrupted.
type task struct {
	solr   *solrapi.Client
	action string
	params url.Values
	id     string
}

// newTask derives the id from the request, so the same command finds its task again. A later change to params keeps the id.
func newTask(solr *solrapi.Client, action string, params url.Values) task {
	id := fmt.Sprintf("helio-%s-%.8x", strings.ToLower(action), sha256.Sum256([]byte(params.Encode())))
	return task{solr: solr, action: action, params: params, id: id}
}

// submit starts the task anew, whatever became of an earlier one.
func (t task) submit(ctx context.Context, earlier solrapi.Task) error {
	if earlier.State != solrapi.TaskUnknown {
		if err := t.solr.ForgetTask(ctx, t.id); err != nil {
			return err
		}
	}
	return t.solr.Submit(ctx, t.id, t.action, t.params)
}

func (t task) await(ctx context.Context) error {
	for heard := time.Now(); ; {
		if !delay.For(ctx, pollInterval) {
			return ctx.Err()
		}
		switch status, err := t.solr.Task(ctx, t.id); {
		case err != nil && time.Since(heard) > silencePatience:
			return fmt.Errorf("%w; the work may go on in Solr, and the same command waits for it again", err)
		case err != nil:
		case status.UnderWay():
			heard = time.Now()
		case status.State == solrapi.TaskUnknown:
			return errors.New("the request is no longer known to Solr; run the same command again")
		default:
			// An outcome that stays is only clutter.
			_ = t.solr.ForgetTask(ctx, t.id)
			if status.State == solrapi.TaskFailed {
				return fmt.Errorf("the %s failed: %s", strings.ToLower(t.action), status.Failure)
			}
			return nil
		}
	}
}
