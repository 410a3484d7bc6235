// Package eventfile reads a table of events. Each row becomes a record with recs's own keys, so that
// package normalize gives it the meaning that the same event has as JSON.
package eventfile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"recs/internal/events/normalize"
	"recs/internal/files/input"
)

// The roles of the columns, as the operator names them.
const (
	roleID       = "id"
	roleType     = "type"
	roleTime     = "time"
	roleDate     = "date"
	roleSession  = "session"
	roleVisitor  = "visitor"
	roleCustomer = "customer"
	roleProduct  = "product"
	roleQuery    = "query"
	roleQueryID  = "query_id"
	roleHits     = "hits"
	rolePage     = "page"
	rolePosition = "position"
	roleSort     = "sort"
	roleCategory = "category"
	roleShop     = "shop"
	roleURL      = "url"
	roleAgent    = "user_agent"

	rolePlacement = "placement"
	roleSource    = "source"
	// roleOrder is not "order", which marks the operator's columns as those of an order file.
	roleOrder    = "order_id"
	roleCurrency = "currency"
	roleQuantity = "quantity"
	rolePrice    = "price"
	roleTotal    = "total"
)

// fieldOfRole has the roles whose field has another name in a record and in events.fields.
var fieldOfRole = map[string]string{
	roleTime: "timestamp", roleSession: "session_id", roleVisitor: "visitor_id", roleCustomer: "customer_id",
	roleProduct: "product_id",
}

func fieldOf(role string) string {
	return cmp.Or(fieldOfRole[role], role)
}

// roleOf takes the name of a role, or of its field.
func roleOf(name string) string {
	for role, field := range fieldOfRole {
		if field == name {
			return role
		}
	}
	return name
}

// named is a role with its best names, then those that a record may have, then those that only a table may.
func named(role, best, worst string) input.Role {
	return input.Role{Name: role, Ranks: input.Ranked(best + " " + normalize.SpareKeys(fieldOf(role)) + " " + worst)}
}

func counting(role input.Role) input.Role {
	role.Doubt = func(candidate input.Candidate) string {
		var numbers, others int
		for i := range candidate.Table.Sample {
			cell := candidate.Table.Sample[i].Optional(candidate.Column)
			if cell != "" && !strings.ContainsFunc(cell, unicode.IsLetter) && !strings.Contains(cell, "/") {
				numbers++
			} else if cell != "" {
				others++
			}
		}
		if others > numbers {
			return "holds no numbers"
		}
		return ""
	}
	return role
}

// doubtDuration passes over a column such as query_time where it says how long a search took.
func doubtDuration(candidate input.Candidate) string {
	const leastDayCount = 20_000
	isDuration := func(row input.Row) bool {
		number, err := strconv.ParseFloat(row.Optional(candidate.Column), 64)
		return err == nil && number >= 1 && number < leastDayCount
	}
	sample := candidate.Table.Sample
	if len(sample) > 0 && isDuration(sample[0]) && isDuration(sample[len(sample)-1]) {
		return "holds durations"
	}
	return ""
}

// doubtPersonsName passes over a bare "customer" or "user" that holds names, which must not reach the cluster.
func doubtPersonsName(candidate input.Candidate) string {
	isBare := candidate.Name == "customer" || candidate.Name == "user"
	hasSpace := func(row input.Row) bool { return strings.Contains(row.Cell(candidate.Column), " ") }
	if isBare && slices.ContainsFunc(candidate.Table.Sample, hasSpace) {
		return "holds names"
	}
	return ""
}

// The names of a column of actions. The bare ones are usual in other kinds of file too.
const (
	eventTypeNames = `productaction ecommerceactiontype seaction eventname eventtype event eventaction actionname
		actiontype behaviortype behaviourtype behavior behaviour interactiontype interaction`
	bareTypeNames = "action type"
)

// visitorVisitName is that of a session's id that only differs among those of one visitor.
const visitorVisitName = "gasessionid"

var (
	typeRole = input.Role{Name: roleType, FallsBack: true, Ranks: input.Ranked(eventTypeNames + " " + bareTypeNames)}
	timeRole = input.Role{
		Name:  roleTime,
		Ranks: named(roleTime, "timestamp createdtimestampinmillis ts", "time timestamps zeitstempel uhrzeit").Ranks,
		Doubt: doubtDuration,
	}
	dateRole     = named(roleDate, "eventdate searchdate date day datum", "")
	sessionRole  = named(roleSession, "sessionid", visitorVisitName)
	visitorRole  = named(roleVisitor, "", "visitor anonid cookieid")
	customerRole = input.Role{
		Name:  roleCustomer,
		Ranks: named(roleCustomer, "customerid userid", "clientid customer user").Ranks,
		Doubt: doubtPersonsName,
	}
	productRole = named(roleProduct, "productid clickeddocid sku", "itemsitemid tisku objectid product item")
	queryRole   = named(roleQuery, "userquery query querystring", "searchterms keyword term search q suchbegriff")
	hitsRole    = counting(named(roleHits, "totalhits hits", "results searchresults numberofresults treffer"))
)

// Vocabulary is the columns of a table of events.
var Vocabulary = input.Vocabulary{Roles: []input.Role{
	named(roleID, "eventid messageid", ""),
	typeRole,
	timeRole,
	dateRole,
	sessionRole,
	visitorRole,
	customerRole,
	productRole,
	queryRole,
	named(roleQueryID, "queryid searchid", ""),
	hitsRole,
	counting(named(rolePage, "page", "")),
	counting(named(rolePosition, "position clickposition rank", "")),
	named(roleSort, "sort sortorder", ""),
	named(roleCategory, "categoryid category", ""),
	named(roleShop, "shopid sellerid shop", ""),
	named(roleURL, "pageurl url", "uri"),
	named(roleAgent, "useragent", ""),
	named(rolePlacement, "placement", ""),
	named(roleSource, "source", ""),
	named(roleOrder, "orderid transactionid ecommercetransactionid tiorderid", ""),
	named(roleCurrency, "currency currencycode ticurrency", ""),
	named(roleQuantity, "quantity qty itemquantity itemsquantity tiquantity", ""),
	named(rolePrice, "price unitprice itemprice itemsprice tiprice", ""),
	named(roleTotal, "revenue total", ""),
}}

// NamesOwnRole reports whether the operator names the column of a role that only events have.
func NamesOwnRole(columns map[string]string) bool {
	own := []string{roleType, roleSession, roleVisitor, roleQuery, roleQueryID, roleHits}
	for name := range columns {
		if slices.Contains(own, roleOf(name)) {
			return true
		}
	}
	return false
}
