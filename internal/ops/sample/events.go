package sample

import (
	"fmt"
	"io"
	"math/rand/v2"
	"time"
)

const userAgent = "Mozilla/5.0 (X11; Linux x86_64) Firefox/140.0"

// How often a visit has each part, in percent.
const (
	startsAtHome  = 25
	searchesAgain = 36
)

// WriteEvents writes events as JSON Lines, in bursts of a visit each and in order of the visits' times.
func (s Shop) WriteEvents(out io.Writer, events int) {
	s.simulateVisits(out, events, func(order) {})
}

// simulateVisits writes the events, and tells onOrder of each purchase among them.
func (s Shop) simulateVisits(out io.Writer, events int, onOrder func(order)) {
	log := eventLog{
		shop:     s,
		out:      out,
		onOrder:  onOrder,
		products: s.catalog(),
		total:    events,
		left:     events,
	}
	for number := 0; log.left > 0; number++ {
		log.writeVisit(number)
	}
}

// eventLog is a file of events that is being written.
type eventLog struct {
	shop        Shop
	out         io.Writer
	onOrder     func(order)
	products    []product
	random      *rand.Rand
	total, left int
	visit       visit
}

// visit is the one under way.
type visit struct {
	number           int
	session, visitor string
	// customerField is a comma and the JSON member that names the customer, or empty for a guest.
	customerField string
	heldOut       bool
	now           time.Time
	cart          []line
}

func (l *eventLog) chance(percent int) bool {
	return l.random.IntN(100) < percent
}

func (l *eventLog) writeVisit(number int) {
	l.startVisit(number)
	if l.chance(startsAtHome) {
		l.writeList(l.homeList())
	}
	l.writeSearch()
	for l.chance(searchesAgain) {
		l.writeSearch()
	}
	l.writeCheckout()
}

// startVisit makes a third of the visits those of guests. Customers with low numbers come most often.
func (l *eventLog) startVisit(number int) {
	const firstCustomerID, eventsPerCustomer = 1000, 12
	// With a stream for each visit, the shop's rates stay much the same whatever day it ends on.
	l.random = l.shop.random(firstVisitStream + uint64(number))
	written := 1 - float64(l.left)/float64(l.total)
	l.visit = visit{number: number, session: l.shop.id("V", number), now: l.shop.timeAt(written)}
	if l.random.IntN(3) == 0 {
		l.visit.visitor = l.shop.id("G", number)
		l.visit.heldOut = isHeldOut(number)
		return
	}
	among := 1 + l.random.IntN(l.total/eventsPerCustomer+1)
	customer := firstCustomerID + l.random.IntN(among)
	l.visit.visitor = l.shop.id("C", customer)
	l.visit.heldOut = isHeldOut(customer)
	l.visit.customerField = fmt.Sprintf(`,"customer_id":"%d"`, customer)
}

// productFields are the JSON members that name a product, each after a comma.
func productFields(p product) string {
	return fmt.Sprintf(`,"product_id":"%s","category":"%s","shop":"%s","url":"https://shop.example/p/%s"`,
		p.id, p.category, p.seller, p.id)
}

// writeVisitorEvent writes an event of a kind that is counted by visitor: of a list, a cart or a purchase.
func (l *eventLog) writeVisitorEvent(eventType, fields string) {
	l.writeEvent(eventType, fmt.Sprintf(`,"visitor":"%s"%s`, l.visit.visitor, fields))
}

// writeEvent writes the visit's next event, a few seconds after its last. Once the file is full it does nothing.
func (l *eventLog) writeEvent(eventType, fields string) {
	if l.left == 0 {
		return
	}
	l.left--
	pause := time.Duration(3+l.random.IntN(40)) * time.Second
	l.visit.now = l.visit.now.Add(pause)
	if l.visit.now.After(l.shop.End) {
		l.visit.now = l.shop.End
	}
	const format = `{"id":"%s","type":"%s","timestamp":%d,"session_id":"%s"%s%s,"user_agent":"%s"}` + "\n"
	fmt.Fprintf(l.out, format,
		l.shop.id("E", l.left), eventType, l.visit.now.UnixMilli(),
		l.visit.session, l.visit.customerField, fields, userAgent)
}
