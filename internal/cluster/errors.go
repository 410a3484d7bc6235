package cluster

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

// Error is the cluster's refusal of a request or of one bulk item.
type Error struct {
	Cluster string
	Status  int
	Type    string
	Reason  string
}

func newError(cluster string, status int, reply string) *Error {
	detail := gjson.Get(reply, "error")
	failure := &Error{Cluster: cluster, Status: status, Type: detail.Get("type").Str}
	// A reply that is not the cluster's own, such as a proxy's page, is not repeated: it may echo credentials.
	failure.Reason = cmp.Or(detail.Get("reason").Str, detail.Str, http.StatusText(status))
	for _, path := range []string{"root_cause.0.reason", "caused_by.reason", "failed_shards.0.reason.caused_by.reason"} {
		if cause := detail.Get(path).Str; !strings.Contains(failure.Reason, cause) {
			failure.Reason += ": " + cause
		}
	}
	return failure
}

func (e *Error) Error() string {
	switch {
	case e.Status == http.StatusUnauthorized:
		return e.Cluster + " refused the credentials (401); set RECS_API_KEY, or RECS_USERNAME and RECS_PASSWORD"
	case e.Type == "cluster_block_exception":
		return fmt.Sprintf("%s blocks this request: %s; free disk space or lift the block, then run the command again", e.Cluster, e.Reason)
	case e.Status == http.StatusForbidden:
		return fmt.Sprintf("%s denied the request (403): %s; `recs doctor` lists missing privileges", e.Cluster, e.Reason)
	}
	return fmt.Sprintf("%s answered %d %s: %s", e.Cluster, e.Status, cmp.Or(e.Type, "error"), e.Reason)
}

// UnreachableError is a request that got no whole reply.
type UnreachableError struct {
	Cluster string
	Err     error
}

func (e *UnreachableError) Error() string {
	advice := "check --url, or start a node with `recs local up`"
	switch {
	case e.untrusted():
		advice = "name the cluster's certificate authority with --ca-file"
	case errors.Is(e.Err, context.DeadlineExceeded) && !errors.As(e.Err, new(*net.OpError)):
		advice = "see whether the cluster is red or overloaded, or raise --timeout"
	case errors.Is(e.Err, io.EOF) && strings.HasPrefix(e.Cluster, "http:"):
		advice = "if the cluster uses TLS, begin --url with https://"
	}
	return fmt.Sprintf("cannot reach the cluster at %s: %v; %s", e.Cluster, e.Err, advice)
}

func (e *UnreachableError) Unwrap() error { return e.Err }

func (e *UnreachableError) untrusted() bool {
	var verification *tls.CertificateVerificationError
	return errors.As(e.Err, &verification)
}

// retryableError is a failure that another try may mend, whatever its status.
type retryableError struct{ error }

func (e retryableError) Unwrap() error { return e.error }

// Passing reports whether trying again may help.
func Passing(err error) bool {
	if _, marked := errors.AsType[retryableError](err); marked {
		return true
	}
	if unreachable, ok := errors.AsType[*UnreachableError](err); ok {
		return !unreachable.untrusted()
	}
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Type != "script_exception" && failure.Type != "too_many_buckets_exception" &&
		(failure.Status == http.StatusTooManyRequests || failure.Status == http.StatusRequestTimeout || failure.Status >= 500)
}

// StatusOf is the HTTP status behind err, or 0.
func StatusOf(err error) int {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.Status
	}
	return 0
}

// IsNotFound reports whether the index, document or definition does not exist.
func IsNotFound(err error) bool { return StatusOf(err) == http.StatusNotFound }

// IsConflict reports whether another writer came first.
func IsConflict(err error) bool { return StatusOf(err) == http.StatusConflict }

// IsDenied reports whether the user lacks a privilege.
func IsDenied(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Status == http.StatusForbidden && !failure.Blocked()
}

// IsBlocked reports whether an index takes no writes until an operator acts.
func IsBlocked(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Blocked()
}

// IsAlreadyThere reports whether a creation was refused because the thing exists.
func IsAlreadyThere(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && (failure.Type == "resource_already_exists_exception" || failure.Status == http.StatusConflict)
}

// IgnoreNotFound drops the error of a thing that is already gone.
func IgnoreNotFound(err error) error {
	if IsNotFound(err) {
		return nil
	}
	return err
}

// partial turns a 200 reply that lacks some shards' share into an error.
func (c *Client) partial(reply string) error {
	// These keys come before the hits, which may be megabytes long.
	head := reply[:min(len(reply), 1<<16)]
	shards := gjson.Get(head, "_shards")
	missing := shards.Get("total").Int() - shards.Get("successful").Int()
	switch {
	case gjson.Get(head, "timed_out").Bool():
		return &Error{Cluster: c.name, Status: http.StatusGatewayTimeout, Type: "timed_out", Reason: "the search ran out of time"}
	case missing > 0 || shards.Get("failed").Int() > 0:
		reason := cmp.Or(shards.Get("failures.0.reason.reason").Str, "some shards are unavailable; see the cluster's health")
		return &Error{Cluster: c.name, Status: http.StatusServiceUnavailable, Type: "shard_failure", Reason: reason}
	}
	return nil
}

// BadDocument reports whether the fault lies in the document, so that the next one may well pass.
func (e *Error) BadDocument() bool {
	switch e.Status {
	case http.StatusRequestEntityTooLarge:
		return true
	case http.StatusBadRequest:
		return strings.HasSuffix(e.Type, "parsing_exception") || strings.Contains(e.Reason, "immense term")
	}
	return false
}

// Blocked reports whether one index takes no writes until an operator acts: it is
// read-only or closed, or it cannot be made because the cluster has too many shards.
func (e *Error) Blocked() bool {
	switch e.Type {
	case "cluster_block_exception":
		// The same type tells of a cluster that is starting or has no master, which passes by itself.
		return e.Status != http.StatusServiceUnavailable
	case "index_closed_exception", "validation_exception":
		return true
	}
	return false
}
