package server

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/klauspost/compress/gzip"
	"github.com/rs/zerolog"
	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"recs/internal/events/collector"
)

// rejectedProblem is the reply to a request in which every event is bad.
type rejectedProblem struct {
	Title  string `json:"title"`
	Status int    `json:"status"`
	Detail string `json:"detail"`
	collector.Receipt
}

func (s *Server) events(w http.ResponseWriter, r *http.Request) {
	receipt, err := s.accept(w, r)
	if errors.Is(err, collector.ErrUnavailable) {
		s.posting.complain.Do(func() { zerolog.Ctx(r.Context()).Error().Err(err).Msg("refusing events") })
	}
	_, tooLarge := errors.AsType[*http.MaxBytesError](err)
	switch {
	case tooLarge:
		detail := fmt.Sprintf("a body may be up to %d MiB; send smaller batches", collector.MaxBodyBytes>>20)
		writeProblem(w, huma.NewError(http.StatusRequestEntityTooLarge, detail))
	case err != nil:
		writeProblem(w, problemOf(r.Context(), err, eventSender))
	case receipt.Accepted == 0 && receipt.Rejected > 0:
		w.Header().Set("Content-Type", "application/problem+json")
		w.WriteHeader(http.StatusBadRequest)
		_ = marshal(w, rejectedProblem{
			Title:   http.StatusText(http.StatusBadRequest),
			Status:  http.StatusBadRequest,
			Detail:  receipt.Errors[0].Reason,
			Receipt: receipt,
		})
	default:
		w.Header()["Content-Type"] = jsonType
		_ = marshal(w, receipt)
	}
}

func (s *Server) accept(w http.ResponseWriter, r *http.Request) (collector.Receipt, error) {
	held := &claim{budget: s.posting}
	defer held.release()
	body, err := readBody(w, r, held)
	if err != nil {
		return collector.Receipt{}, err
	}
	return s.collector.Accept(body, s.senderOf(r))
}

func (s *Server) senderOf(r *http.Request) collector.Sender {
	sender := collector.Sender{Agent: r.UserAgent(), Trusted: s.sendsTrustedEvents(r)}
	if sender.Trusted {
		return sender
	}
	sender.Address = clientAddress(r)
	if s.options.SigningSecret != "" {
		query := r.URL.Query()
		sender.HasSignature = func(customerID string) bool { return s.hasSignature(query, customerID) }
	}
	return sender
}

// clientAddress is the nearest address on the internet that a request came through. Only a machine of the
// shop's own network is believed about who came before it. It is empty if such a machine names nobody.
func clientAddress(r *http.Request) string {
	if peer, ok := parseAddress(r.RemoteAddr); ok && isOnInternet(peer) {
		return networkOf(peer)
	}
	hops := strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")
	furthest := ""
	for _, hop := range slices.Backward(hops) {
		address, ok := parseAddress(strings.TrimSpace(hop))
		if !ok {
			break
		}
		furthest = networkOf(address)
		if isOnInternet(address) {
			break
		}
	}
	return furthest
}

func parseAddress(text string) (netip.Addr, bool) {
	if withPort, err := netip.ParseAddrPort(text); err == nil {
		return withPort.Addr().Unmap(), true
	}
	address, err := netip.ParseAddr(text)
	return address.Unmap(), err == nil
}

// sharedAddresses are used within carriers' networks, and within many Kubernetes clusters.
var sharedAddresses = netip.MustParsePrefix("100.64.0.0/10")

func isOnInternet(address netip.Addr) bool {
	return address.IsGlobalUnicast() && !address.IsPrivate() && !sharedAddresses.Contains(address)
}

// networkOf takes all the IPv6 addresses of one subscriber for one.
func networkOf(address netip.Addr) string {
	const subscriberBits = 64
	if address.Is4() {
		return address.String()
	}
	return netip.PrefixFrom(address, subscriberBits).Masked().String()
}

// budget is memory for request bodies, which slow senders hold for long.
type budget struct {
	bytes *semaphore.Weighted
	// complain keeps a full disk from filling the log too.
	complain rate.Sometimes
}

func newBudget() *budget {
	const bytes = 32 * collector.MaxBodyBytes
	return &budget{bytes: semaphore.NewWeighted(bytes), complain: rate.Sometimes{Interval: time.Minute}}
}

// claim takes from the budget as bytes arrive, so that a mere promise of a large body costs nothing.
type claim struct {
	body   io.Reader
	budget *budget
	taken  int64
}

func (c *claim) Read(p []byte) (int, error) {
	n, err := c.body.Read(p)
	if !c.budget.bytes.TryAcquire(int64(n)) {
		return 0, collector.ErrTooFast
	}
	c.taken += int64(n)
	return n, err
}

func (c *claim) release() {
	c.budget.bytes.Release(c.taken)
}

const copyBytes = 32 << 10

var copyBuffers = sync.Pool{New: func() any { return new([copyBytes]byte) }}

func readBody(w http.ResponseWriter, r *http.Request, held *claim) (string, error) {
	if r.ContentLength > collector.MaxBodyBytes {
		return "", &http.MaxBytesError{Limit: collector.MaxBodyBytes}
	}
	held.body = http.MaxBytesReader(w, r.Body, collector.MaxBodyBytes)
	if r.Header.Get("Content-Encoding") == "gzip" {
		inflated, err := gzip.NewReader(held.body)
		if err != nil {
			return "", fmt.Errorf("%w: %w", collector.ErrMalformed, err)
		}
		held.body = http.MaxBytesReader(w, inflated, collector.MaxBodyBytes)
	}
	buffer, _ := copyBuffers.Get().(*[copyBytes]byte)
	defer copyBuffers.Put(buffer)
	var body strings.Builder
	body.Grow(int(min(max(r.ContentLength, 0), 2*copyBytes)))
	if _, err := io.CopyBuffer(&body, held, buffer[:]); err != nil {
		return "", fmt.Errorf("%w: %w", collector.ErrMalformed, err)
	}
	return body.String(), nil
}
