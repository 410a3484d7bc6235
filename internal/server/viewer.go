package server

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"recs/internal/analytics/facet"
	"recs/internal/analytics/names"
	"recs/internal/analytics/report"
	"recs/internal/analytics/scope"
	"recs/internal/lists/words"
	"recs/internal/server/dashboard"
	"recs/internal/storage"
)

// role is who a token or a session says that the caller is.
type role int

const (
	stranger role = iota
	// viewer reads all but customers' own data, and changes nothing.
	viewer
	admin
)

type roleKey struct{}

func withRole(ctx context.Context, who role) context.Context {
	return context.WithValue(ctx, roleKey{}, who)
}

// askedByAdmin is for the handlers of the staff's routes. On any other it is false.
func askedByAdmin(ctx context.Context) bool {
	return ctx.Value(roleKey{}) == admin
}

// impersonalFields single out no customer, visit or order. A field that is not listed is the admin's alone.
var impersonalFields = []string{
	storage.EventType, storage.EventQuery, storage.EventProduct, storage.EventCategory, storage.EventShop,
	storage.EventFilters, storage.EventSort, storage.EventPage, storage.EventPosition, storage.EventHits,
	storage.EventPlacement, storage.EventSource, storage.LineCurrency, names.Family,
	"anchor", "entries", "holdout", "quantity", "price", "cancelled", "returned", "products.ids", "products.length",
	storage.SummaryText, storage.SummaryClicked, storage.SummaryConverted, "zero_results", "purchased", "last_page",
}

// personalWords mark the fields of a shop's own that may single someone out.
var personalWords = []string{
	"customer", "user", "client", "member", "account", "session", "visitor", "order", "cookie",
	"id", "uid", "uuid", "userid", "username", "name", "email", "mail", "phone", "address", "ip",
}

func isImpersonal(field string) bool {
	field = scope.Field(strings.TrimSpace(field))
	own, isOwn := strings.CutPrefix(field, storage.EventExtra)
	if !isOwn {
		return slices.Contains(impersonalFields, field)
	}
	// A capital may begin a word, as in customerId, or stand within one, as in IP.
	found := slices.Concat(words.Split(own), words.Split(wordStart.ReplaceAllString(own, " $0")))
	return !slices.ContainsFunc(found, func(word string) bool { return slices.Contains(personalWords, word) })
}

var wordStart = regexp.MustCompile(`[A-Z]+`)

func refuseViewer(what string) error {
	return huma.Error403Forbidden(fmt.Sprintf("Only the admin may use %s, which could show customers' own data.", what))
}

// checkImpersonal takes the fields that a request counts by, of which empty ones are not used, and its conditions.
func checkImpersonal(countedBy []string, selected report.Scope) error {
	var fields []string
	for _, path := range countedBy {
		fields = append(fields, strings.Split(path, "/")...)
	}
	for _, condition := range slices.Concat(selected.Where, selected.Within) {
		field, _, _ := strings.Cut(condition, "=")
		fields = append(fields, field)
	}
	for _, field := range fields {
		if field != "" && !isImpersonal(field) {
			return refuseViewer(fmt.Sprintf("the field %.80q", field))
		}
	}
	return nil
}

func checkViewersReport(request report.Request) error {
	// A report that does not exist is refused when it is run.
	definition, _ := report.Find(request.Name)
	return checkImpersonal([]string{definition.Drill, request.By}, request.Scope)
}

// viewerGuard stands before the reports and their cache, and keeps customers' own data from all but the admin.
type viewerGuard struct {
	reports reporter
	facets  facetCounter
	names   storage.Names
}

func (g viewerGuard) Report(ctx context.Context, request report.Request) (report.Result, error) {
	if !askedByAdmin(ctx) {
		if err := checkViewersReport(request); err != nil {
			return report.Result{}, err
		}
	}
	return g.reports.Report(ctx, request)
}

func (g viewerGuard) Facets(ctx context.Context, request facet.Request) (facet.Result, error) {
	if !askedByAdmin(ctx) {
		if err := g.checkViewersFacets(request); err != nil {
			return facet.Result{}, err
		}
	}
	return g.facets.Facets(ctx, request)
}

func (g viewerGuard) checkViewersFacets(request facet.Request) error {
	known := []string{
		"", g.names.Events(), g.names.OrderItems(), g.names.Orders(), g.names.Searches(), g.names.Visits(),
	}
	switch {
	case request.Index == g.names.Products():
		return nil
	case !slices.Contains(known, request.Index):
		return refuseViewer("an index that is not recs's own")
	case request.Query != "":
		// It can name any field, or search all of them.
		return refuseViewer("a query in Lucene's syntax")
	}
	countedBy := slices.Concat(request.Fields, request.Sums, request.Averages, request.Distinct)
	return checkImpersonal(countedBy, request.Scope)
}

// viewersPages leaves out the panels that would be refused, and the pages that have no others.
func viewersPages(pages []dashboard.Page) []dashboard.Page {
	var shown []dashboard.Page
	for _, page := range pages {
		page.Panels = slices.DeleteFunc(slices.Clone(page.Panels), showsCustomers)
		if len(page.Panels) > 0 {
			shown = append(shown, page)
		}
	}
	return shown
}

func showsCustomers(panel dashboard.Panel) bool {
	// A panel that is no ranking names no report.
	definition, _ := report.Find(panel.Report)
	return checkImpersonal([]string{definition.Drill, panel.By, panel.Field}, report.Scope{Where: panel.Where}) != nil
}
