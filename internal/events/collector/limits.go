package collector

import (
	"time"

	"github.com/maypok86/otter/v2"
	"github.com/zeebo/xxh3"
	"golang.org/x/time/rate"
)

const (
	// visitorsPerAddress is how many busy visitors one address may stand for: an office, a
	// mobile network, or a whole shop behind a proxy that does not say whom it speaks for.
	visitorsPerAddress = 40
	// eventBytes is the size at which an address is charged for one more event.
	eventBytes = 1 << 10
	// maxClients bounds the memory that made-up sessions can take.
	maxClients = 100_000
)

// load is what one request brings.
type load struct {
	events, bytes int
	// byVisitor counts the events of each session, or of each customer who has none.
	byVisitor map[string]int
}

// limits bound the rate of all events, and that of the public ones of each visitor and each address.
// Each may burst by one whole batch.
type limits struct {
	all         *rate.Limiter
	visitorRate rate.Limit
	clients     *otter.Cache[client, *rate.Limiter]
}

// client is an address, or a visitor at one, as hashes. Nobody elsewhere can use up a visitor's share.
type client struct {
	address, visitor uint64
}

func newLimits(maxRate, visitorRate int) *limits {
	return &limits{
		all:         rate.NewLimiter(rate.Limit(maxRate), max(maxRate, MaxBatch)),
		visitorRate: rate.Limit(visitorRate),
		clients:     otter.Must(&otter.Options[client, *rate.Limiter]{MaximumSize: maxClients}),
	}
}

// admit charges a request to every limit that it falls under, or to none if it would pass any.
func (l *limits) admit(now time.Time, sender *Sender, request load) bool {
	reservations := []*rate.Reservation{l.all.ReserveN(now, request.events)}
	address := xxh3.HashString(sender.Address)
	if !sender.Trusted && sender.Address != "" {
		limiter := l.limiter(client{address: address}, visitorsPerAddress*l.visitorRate)
		reservations = append(reservations, limiter.ReserveN(now, max(request.events, request.bytes/eventBytes)))
	}
	for visitor, events := range request.byVisitor {
		limiter := l.limiter(client{address: address, visitor: xxh3.HashString(visitor)}, l.visitorRate)
		reservations = append(reservations, limiter.ReserveN(now, events))
	}

	for _, reservation := range reservations {
		if reservation.DelayFrom(now) > 0 {
			cancelAll(reservations, now)
			return false
		}
	}
	return true
}

func cancelAll(reservations []*rate.Reservation, now time.Time) {
	for _, reservation := range reservations {
		reservation.CancelAt(now)
	}
}

func (l *limits) limiter(who client, limit rate.Limit) *rate.Limiter {
	if known, ok := l.clients.GetIfPresent(who); ok {
		return known
	}
	limiter, _ := l.clients.SetIfAbsent(who, rate.NewLimiter(limit, MaxBatch))
	return limiter
}
