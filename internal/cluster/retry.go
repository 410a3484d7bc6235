package cluster

import (
	"context"
	"errors"
	"net"
	"net/http"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const (
	firstPause   = 20 * time.Millisecond
	longestPause = 3 * time.Second
	// A server that has never answered gets few tries, so that a mistyped address fails at once.
	triesBeforeContact = 8
)

// retry repeats attempt until it works, it fails for good, or the client's patience runs out.
func (c *Client) retry(ctx context.Context, attempt func() error) error {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval = firstPause
	pauses.MaxInterval = longestPause

	tries := 0
	try := func() (struct{}, error) {
		tries++
		err := attempt()
		if err != nil && !c.deservesAnotherTry(err, tries) {
			return struct{}{}, backoff.Permanent(err)
		}
		return struct{}{}, err
	}
	_, err := backoff.Retry(ctx, try, backoff.WithBackOff(pauses), backoff.WithMaxElapsedTime(c.patience))
	return err
}

// retryForReply is retry for an attempt that gives a reply.
func (c *Client) retryForReply(ctx context.Context, attempt func() (string, error)) (string, error) {
	var reply string
	err := c.retry(ctx, func() error {
		var err error
		reply, err = attempt()
		return err
	})
	return reply, err
}

func (c *Client) deservesAnotherTry(err error, tries int) bool {
	switch {
	case !Passing(err):
		return false
	case c.reached.Load():
		return true
	case errors.Is(err, errNoAWSCredentials):
		return false
	case isDialFailure(err) || errors.Is(err, context.DeadlineExceeded):
		// Each try goes to the next node, so every node gets one.
		return tries < c.nodes
	}
	return tries < max(c.nodes, triesBeforeContact)
}

func isDialFailure(err error) bool {
	failure, ok := errors.AsType[*net.OpError](err)
	return ok && failure.Op == "dial"
}

// Passing reports whether an error is retryable: whether trying again may help.
func Passing(err error) bool {
	if _, marked := errors.AsType[retryableError](err); marked {
		return true
	}
	if unreachable, ok := errors.AsType[*UnreachableError](err); ok {
		return !unreachable.untrusted()
	}
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.retryable()
}

func (e *Error) retryable() bool {
	// These lie in the request, though their status may blame the server.
	if e.Type == "script_exception" || e.Type == "too_many_buckets_exception" || e.isTooExpensive() {
		return false
	}
	return e.Status == http.StatusTooManyRequests ||
		e.Status == http.StatusRequestTimeout ||
		e.Status >= http.StatusInternalServerError
}

// retryableError marks a failure that another try may mend, whatever its status.
type retryableError struct {
	failure *Error
}

func (e retryableError) Error() string {
	return e.failure.Error()
}

func (e retryableError) Unwrap() error {
	return e.failure
}
