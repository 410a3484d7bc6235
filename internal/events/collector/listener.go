package collector

import "context"

// Listener takes events from senders who wait for an answer, in a protocol of its own.
// It has only to turn their batches into JSON: the collector archives, limits, indexes and erases them as any others.
type Listener interface {
	// Name completes the sentence "cannot listen for ...".
	Name() string
	// Listen returns once ctx has ended and no call of Accept is under way. If it returns sooner, it is called again.
	Listen(ctx context.Context, acceptor Acceptor) error
}

// Acceptor is a collector, as a Listener needs it.
type Acceptor interface {
	// Accept takes up to MaxBatch events as JSON Lines. Acknowledge them only once it has returned nil.
	Accept(body string, sender Sender) (Receipt, error)
	// CountRejected counts a bad event that the listener has left out itself.
	CountRejected()
}

// CountRejected implements Acceptor.
func (c *Collector) CountRejected() {
	c.Rejected.Add(1)
}
