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
	// silenceTimeout is how long Solr may fail to answer about a task. It outlasts the restart of a node.
	silenceTimeout = 5 * time.Minute
)

// task is an asynchronous request of the Collections API. It goes on in Solr when the command is interrupted.
type task struct {
	solr   *solrapi.Client
	action string
	params url.Values
	id     string
	// earlier is what Solr knows of the same task from an earlier command.
	earlier solrapi.Task
}

// findTask derives the id from the request, so the same command finds its task again. A later change to params keeps the id.
func findTask(ctx context.Context, solr *solrapi.Client, action string, params url.Values) (task, error) {
	id := fmt.Sprintf("helio-%s-%.8x", strings.ToLower(action), sha256.Sum256([]byte(params.Encode())))
	earlier, err := solr.Task(ctx, id)
	return task{solr, action, params, id, earlier}, err
}

// submit starts the task anew, whatever became of an earlier one.
func (t task) submit(ctx context.Context) error {
	if t.earlier.State != solrapi.TaskUnknown {
		if err := t.solr.ForgetTask(ctx, t.id); err != nil {
			return err
		}
	}
	return t.solr.Submit(ctx, t.id, t.action, t.params)
}

// await waits for as long as the task runs, unless Solr stops answering.
func (t task) await(ctx context.Context) error {
	var status solrapi.Task
	lastAnswer := time.Now()
	delay.For(ctx, pollInterval) // No task has ended the moment that it is submitted.
	err := delay.Poll(ctx, pollInterval, delay.NoTimeout, func() (err error) {
		status, err = t.solr.Task(ctx, t.id)
		if err != nil && time.Since(lastAnswer) > silenceTimeout {
			return delay.Permanent(fmt.Errorf("%w; the work may go on in Solr, and the same command waits for it again", err))
		}
		if err == nil && status.UnderWay() {
			lastAnswer = time.Now()
			return errors.New("it is under way")
		}
		return err
	})
	if err != nil {
		return err
	}
	if status.State == solrapi.TaskUnknown {
		return errors.New("the request is no longer known to Solr; run the same command again")
	}
	// If this fails, the next submit forgets the outcome.
	_ = t.solr.ForgetTask(ctx, t.id)
	if status.State == solrapi.TaskFailed {
		return fmt.Errorf("the %s failed: %s", strings.ToLower(t.action), status.Failure)
	}
	return nil
}
