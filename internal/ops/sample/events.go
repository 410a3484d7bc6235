package sample

import (
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"time"
)

// How often a visitor does each thing, in percent.
const (
	searchesAgain     = 38
	typesWholeName    = 35
	asksForUnstocked  = 9
	filtersResults    = 20
	sortsResults      = 25
	turnsThePage      = 20
	clicksAResult     = 58
	makesAFavourite   = 7
	addsToCart        = 11
	buysWhatIsInACart = 35
)

const (
	resultsPerPage = 10
	userAgent      = "Mozilla/5.0 (X11; Linux x86_64) Firefox/140.0"
)

// WriteEvents writes events as JSON Lines, in bursts of a visit each and in order of the visits' times.
func (s Shop) WriteEvents(out io.Writer, events int) {
	log := eventLog{
		shop:     s,
		out:      out,
		products: s.catalog(),
		random:   s.random(eventsStream),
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
	products    []product
	random      *rand.Rand
	total, left int
	visit       visit
}

// visit is the one under way.
type visit struct {
	session string
	// customerField is a comma and the JSON member that names the customer, or empty for a guest.
	customerField string
	now           time.Time
}

// search is one that a visitor has made.
type search struct {
	query string
	hits  int
	// fields are the JSON members of its query, filter and sort order, each after a comma.
	fields string
}

func (l *eventLog) chance(percent int) bool {
	return l.random.IntN(100) < percent
}

func (l *eventLog) writeVisit(number int) {
	written := 1 - float64(l.left)/float64(l.total)
	l.visit = visit{session: l.shop.id("V", number), customerField: l.pickCustomer(), now: l.shop.timeAt(written)}
	l.writeSearch()
	for l.chance(searchesAgain) {
		l.writeSearch()
	}
}

// pickCustomer makes a third of the visitors guests. Of the customers, those with low numbers come most often.
func (l *eventLog) pickCustomer() string {
	const firstCustomerID, eventsPerCustomer = 1000, 12
	if l.random.IntN(3) == 0 {
		return ""
	}
	among := 1 + l.random.IntN(l.total/eventsPerCustomer+1)
	return fmt.Sprintf(`,"customer_id":"%d"`, firstCustomerID+l.random.IntN(among))
}

// writeSearch writes a search's pages, and then the clicks on the last of them.
func (l *eventLog) writeSearch() {
	wanted := l.shop.popularProduct(l.random, l.visit.now)
	made := l.searchFor(wanted)
	page := 1
	l.writePage(made, page)
	if made.hits == 0 {
		return
	}
	for l.chance(turnsThePage) {
		page++
		l.writePage(made, page)
	}
	for l.chance(clicksAResult) {
		l.writeClick(made, page, l.products[wanted])
		wanted = l.alternativeTo(wanted)
	}
}

func (l *eventLog) searchFor(wanted int) search {
	made := search{query: strings.ToLower(l.products[wanted].noun), hits: 12 + wanted%90}
	if l.chance(typesWholeName) {
		made.query = strings.ToLower(l.products[wanted].name)
	} else if l.chance(asksForUnstocked) {
		made = search{query: pickSkewed(l.random, unstockedQueries), hits: 0}
	}

	made.fields = fmt.Sprintf(`,"query":"%s"`, made.query)
	if l.chance(filtersResults) {
		chosen := pickSkewed(l.random, filters)
		made.fields += fmt.Sprintf(`,"filters":{"%s":"%s"}`, chosen.field, chosen.value)
	}
	if l.chance(sortsResults) {
		made.fields += fmt.Sprintf(`,"sort":"%s"`, pickSkewed(l.random, sortOrders))
	}
	return made
}

// alternativeTo is a product with the same noun, from one of the catalogue's next few rounds.
func (l *eventLog) alternativeTo(number int) int {
	productsPerRound := setSize * len(departments)
	rounds := 1 + l.random.IntN(3)
	return (number + rounds*productsPerRound) % l.shop.Products
}

func (l *eventLog) writePage(made search, page int) {
	url := fmt.Sprintf("https://shop.example/search?q=%s&page=%d", strings.ReplaceAll(made.query, " ", "+"), page)
	l.writeEvent("search", fmt.Sprintf(`%s,"hits":%d,"url":"%s"`, made.fields, made.hits, url))
}

func (l *eventLog) writeClick(made search, page int, clicked product) {
	productFields := fmt.Sprintf(`,"product_id":"%s","category":"%s","shop":"%s","url":"https://shop.example/p/%s"`,
		clicked.id, clicked.category, clicked.seller, clicked.id)
	eventType := "view"
	if l.chance(makesAFavourite) {
		eventType = "favourite"
	}
	position := (page-1)*resultsPerPage + 1 + skewed(l.random, resultsPerPage)
	l.writeEvent(eventType, fmt.Sprintf(`,"query":"%s","position":%d%s`, made.query, position, productFields))

	if !l.chance(addsToCart) {
		return
	}
	l.writeEvent("cart", productFields)
	if l.chance(buysWhatIsInACart) {
		l.writeEvent("purchase", productFields)
	}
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
