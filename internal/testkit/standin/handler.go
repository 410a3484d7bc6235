package standin

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/go-json-experiment/json"
)

type object = map[string]any

var acknowledged = object{"acknowledged": true}

// refusal is an error in Elasticsearch's form.
type refusal struct {
	status int
	kind   string
	reason string
}

func (r refusal) Error() string { return r.reason }

func refuse(status int, kind, format string, values ...any) error {
	return refusal{status: status, kind: kind, reason: fmt.Sprintf(format, values...)}
}

func notFound(format string, values ...any) error {
	return refuse(http.StatusNotFound, "resource_not_found_exception", format, values...)
}

func alreadyExists(format string, values ...any) error {
	return refuse(http.StatusBadRequest, "resource_already_exists_exception", format, values...)
}

func conflict(format string, values ...any) error {
	return refuse(http.StatusConflict, "status_exception", format, values...)
}

func invalid(format string, values ...any) error {
	return refuse(http.StatusBadRequest, "validation_exception", format, values...)
}

func illegalArgument(format string, values ...any) error {
	return refuse(http.StatusBadRequest, "illegal_argument_exception", format, values...)
}

// handler answers a request with the JSON of what it returns. An error that is no refusal is an outage.
type handler func(*http.Request) (any, error)

func (h handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Elastic-Product", "Elasticsearch")
	reply, err := h(r)
	if err != nil {
		refused, ok := errors.AsType[refusal](err)
		if !ok {
			refused = refusal{status: http.StatusServiceUnavailable, kind: "exception", reason: err.Error()}
		}
		w.WriteHeader(refused.status)
		reply = object{"status": refused.status, "error": object{"type": refused.kind, "reason": refused.reason}}
	}
	_ = json.MarshalWrite(w, reply)
}

// decode refuses keys that the API specification lacks.
func decode(r *http.Request, into any) error {
	if err := json.UnmarshalRead(r.Body, into, json.RejectUnknownMembers(true)); err != nil {
		return refuse(http.StatusBadRequest, "x_content_parse_exception", "%v", err)
	}
	return nil
}
