package solrapi

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
)

// TaskState is how far an asynchronous request has come.
type TaskState string

// The final states. Any other state is that of a task under way.
const (
	TaskCompleted TaskState = "completed"
	TaskFailed    TaskState = "failed"
	TaskUnknown   TaskState = "notfound"
)

// Task is an asynchronous request of the Collections API.
type Task struct {
	State TaskState
	// Failure is Solr's reason, for one that has failed.
	Failure string
}

// UnderWay is true of a task that is queued or running.
func (t Task) UnderWay() bool {
	return t.State != TaskCompleted && t.State != TaskFailed && t.State != TaskUnknown
}

// Submit queues an action under an id. Solr takes each id once, until ForgetTask.
func (c *Client) Submit(ctx context.Context, id, action string, params url.Values) error {
	params = maps.Clone(params)
	params.Set("async", id)
	return c.admin(ctx, action, params, nil)
}

// Task returns the state of a submitted action.
func (c *Client) Task(ctx context.Context, id string) (Task, error) {
	var reply struct {
		Status    struct{ State TaskState }
		Exception struct{ Msg string }
		Failure   json.RawMessage
	}
	err := c.admin(ctx, "REQUESTSTATUS", url.Values{"requestid": {id}}, &reply)
	task := Task{State: reply.Status.State, Failure: reply.Exception.Msg}
	if reply.Failure != nil {
		task.Failure = fmt.Sprintf("%s: %.1000s", cmp.Or(task.Failure, "it failed on some nodes"), reply.Failure)
		if task.State == TaskCompleted {
			task.State = TaskFailed
		}
	}
	return task, err
}

// ForgetTask deletes the outcome of an action that has ended.
func (c *Client) ForgetTask(ctx context.Context, id string) error {
	return c.admin(ctx, "DELETESTATUS", url.Values{"requestid": {id}}, nil)
}

// Properties are the system properties of one node's JVM.
func (c *Client) Properties(ctx context.Context, node string) (map[string]string, error) {
	var reply struct {
		Properties map[string]string `json:"system.properties"`
	}
	err := c.With(node).Do(ctx, Request{Path: "admin/info/properties"}, &reply)
	return reply.Properties, err
}
