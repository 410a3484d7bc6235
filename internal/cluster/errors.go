package cluster

import (
	"cmp"
	"errors"
	"fmt"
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

// causePaths are where a reply's error may say more than its own reason does.
var causePaths = []string{"root_cause.0.reason", "caused_by.reason", "failed_shards.0.reason.caused_by.reason"}

func newError(cluster string, status int, reply string) *Error {
	if reason := gatewayReason(reply); reason != "" {
		return &Error{Cluster: cluster, Status: status, Type: gatewayRefusal, Reason: reason}
	}
	detail := gjson.Get(reply, "error")
	// A reply that is not the cluster's own, such as a proxy's page, is not repeated: it may echo credentials.
	reason := cmp.Or(detail.Get("reason").Str, detail.Str, http.StatusText(status))
	for _, path := range causePaths {
		cause := detail.Get(path).Str
		if !strings.Contains(reason, cause) {
			reason += ": " + cause
		}
	}
	return &Error{Cluster: cluster, Status: status, Type: detail.Get("type").Str, Reason: reason}
}

func (e *Error) Error() string {
	switch {
	case e.Type == gatewayRefusal:
		return fmt.Sprintf("%s refused the request (%d): %s", e.Cluster, e.Status, e.Reason)
	case e.Status == http.StatusUnauthorized:
		return e.Cluster + " refused the credentials (401); set RECS_API_KEY, or RECS_USERNAME and RECS_PASSWORD"
	case e.isTooExpensive():
		return fmt.Sprintf("%s refuses a query that recs needs: %s; set %s to true in the cluster's settings, "+
			"or give recs a cluster of its own", e.Cluster, strings.TrimSuffix(e.Reason, "."), expensiveQueries)
	case e.Type == "cluster_block_exception":
		return fmt.Sprintf("%s blocks this request: %s; free disk space or lift the block, then run the command again",
			e.Cluster, strings.TrimSuffix(e.Reason, ";"))
	case e.Status == http.StatusForbidden:
		return fmt.Sprintf("%s denied the request (403): %s; `recs doctor` lists missing privileges",
			e.Cluster, e.Reason)
	}
	return fmt.Sprintf("%s answered %d %s: %s", e.Cluster, e.Status, cmp.Or(e.Type, "error"), e.Reason)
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

// StatusOf is the HTTP status behind err, or 0.
func StatusOf(err error) int {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.Status
	}
	return 0
}

// IsNotFound reports whether the index, document or definition does not exist.
func IsNotFound(err error) bool {
	return StatusOf(err) == http.StatusNotFound
}

// IsConflict reports whether another writer came first.
func IsConflict(err error) bool {
	return StatusOf(err) == http.StatusConflict
}

// IsDenied reports whether the user lacks a privilege.
func IsDenied(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Status == http.StatusForbidden && !failure.Blocked() && failure.Type != gatewayRefusal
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
