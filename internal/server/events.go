package server

import (
	"errors"
	"net/http"
	"time"

	"github.com/rs/zerolog"
	"golang.org/x/time/rate"

	"recs/internal/events/collector"
)

type eventCollector interface {
	Accept(body string, sender collector.Sender) (collector.Receipt, error)
	Health() collector.Health
}

// eventHandlers take events in.
type eventHandlers struct {
	keys      *credentials
	collector eventCollector
	bodies    *bodyReader
	// complain keeps a full disk from filling the log too.
	complain rate.Sometimes
}

func newEventHandlers(keys *credentials, events eventCollector) *eventHandlers {
	return &eventHandlers{
		keys:      keys,
		collector: events,
		bodies:    newBodyReader(bodyBudgetBytes),
		complain:  rate.Sometimes{Interval: time.Minute},
	}
}

func (h *eventHandlers) addRoutes(r *router) {
	addRaw(r, eventSender, route{
		method:      http.MethodPost,
		path:        "/v1/events",
		id:          "collect",
		summary:     "Collect one event or a batch",
		description: "Success means that the accepted events are on disk. The reply names each rejected one.",
		parameters: []parameter{
			{name: "expires", description: "The end of the signature's life, in Unix seconds", schema: 0},
			{name: "signature", description: "The signature of the customer whom the events name", schema: ""},
		},
		bodyTypes: []string{jsonMediaType, "application/x-ndjson", "text/plain"},
		replies:   []any{collector.Receipt{}},
	}, h.collect)
}

func (h *eventHandlers) collect(w http.ResponseWriter, r *http.Request) error {
	receipt, err := h.accept(w, r)
	if errors.Is(err, collector.ErrUnavailable) {
		h.complain.Do(func() { zerolog.Ctx(r.Context()).Error().Err(err).Msg("refusing events") })
	}
	if err != nil {
		return err
	}
	if receipt.Accepted == 0 && receipt.Rejected > 0 {
		writeAllRejected(w, receipt)
		return nil
	}
	writeJSON(w, receipt)
	return nil
}

func (h *eventHandlers) accept(w http.ResponseWriter, r *http.Request) (collector.Receipt, error) {
	body, err := h.bodies.read(w, r)
	if err != nil {
		return collector.Receipt{}, err
	}
	defer h.bodies.release(body)
	return h.collector.Accept(body, h.senderOf(r))
}

func (h *eventHandlers) senderOf(r *http.Request) collector.Sender {
	if h.keys.sendsTrustedEvents(r) {
		return collector.Sender{Agent: r.UserAgent(), Trusted: true}
	}
	sender := collector.Sender{Agent: r.UserAgent(), Address: clientAddress(r)}
	if h.keys.signsCustomers() {
		query := r.URL.Query()
		sender.HasSignature = func(customerID string) bool { return h.keys.hasSignature(query, customerID) }
	}
	return sender
}

// rejectedProblem is a problem with the fields of a receipt beside its own.
type rejectedProblem struct {
	Title  string `json:"title"`
	Status int    `json:"status"`
	Detail string `json:"detail"`
	collector.Receipt
}

// writeAllRejected answers a request in which every event is bad.
func writeAllRejected(w http.ResponseWriter, receipt collector.Receipt) {
	w.Header().Set("Content-Type", problemMediaType)
	w.WriteHeader(http.StatusBadRequest)
	_ = marshal(w, rejectedProblem{
		Title:   http.StatusText(http.StatusBadRequest),
		Status:  http.StatusBadRequest,
		Detail:  receipt.Errors[0].Reason,
		Receipt: receipt,
	})
}
