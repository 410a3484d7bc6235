package sample

import (
	"fmt"
	"strings"
)

// How often a visitor who searches does each thing, in percent.
const (
	typesWholeName    = 35
	misspells         = 2
	asksInVain        = 7
	triesAnotherQuery = 60
	filtersResults    = 20
	sortsResults      = 25
	turnsThePage      = 20
	clicksAResult     = 58
	makesAFavourite   = 7
	addsAResultToCart = 7
)

const resultsPerPage = 10

// search is one that a visitor has made.
type search struct {
	query string
	hits  int
	// fields are the JSON members of its query, filter and sort order, each after a comma.
	fields string
}

// writeSearch writes a search and its clicks, or one that fails and what is tried next.
func (l *eventLog) writeSearch() {
	wanted := l.shop.popularProduct(l.random, l.visit.now)
	noun := strings.ToLower(l.products[wanted].noun)
	switch {
	case l.chance(misspells):
		l.writeFailure(failingQuery{query: misspelt(noun), next: l.products[wanted].noun})
	case l.chance(asksInVain):
		l.writeFailure(pickSkewed(l.random, failingQueries))
	case l.chance(typesWholeName):
		l.writeResults(strings.ToLower(l.products[wanted].name), wanted)
	default:
		l.writeResults(noun, wanted)
	}
}

// misspelt lacks the last letter but one.
func misspelt(word string) string {
	last := len(word) - 1
	return word[:last-1] + word[last:]
}

func (l *eventLog) writeFailure(failed failingQuery) {
	l.writePage(l.searchFor(failed.query, failed.hits), 1)
	if failed.next != "" && l.chance(triesAnotherQuery) {
		l.writeResults(strings.ToLower(failed.next), firstProductCalled(failed.next)%l.shop.Products)
	}
}

// writeResults writes a search's pages, and then the clicks on the last of them.
func (l *eventLog) writeResults(query string, wanted int) {
	made := l.searchFor(query, 12+wanted%90)
	page := 1
	l.writePage(made, page)
	if query == badlyRankedQuery {
		page++
		l.writePage(made, page)
	}
	for l.chance(turnsThePage) {
		page++
		l.writePage(made, page)
	}
	for l.chance(clicksAResult) {
		l.writeClick(made, page, wanted)
		wanted = l.alternativeTo(wanted)
	}
}

func (l *eventLog) searchFor(query string, hits int) search {
	made := search{query: query, hits: hits, fields: fmt.Sprintf(`,"query":"%s"`, query)}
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

func (l *eventLog) writeClick(made search, page, clicked int) {
	eventType := "view"
	if l.chance(makesAFavourite) {
		eventType = "favourite"
	}
	position := (page-1)*resultsPerPage + 1 + skewed(l.random, resultsPerPage)
	fields := productFields(l.products[clicked])
	l.writeEvent(eventType, fmt.Sprintf(`,"query":"%s","position":%d%s`, made.query, position, fields))
	l.writeProductPage(clicked, addsAResultToCart)
}
