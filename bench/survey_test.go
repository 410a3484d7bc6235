package bench_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

// In the commands and routes of the survey, PRODUCT and OTHER stand for two best sellers, and CUSTOMER for a buyer.
var (
	surveyedCommands = []string{
		"recommend PRODUCT --explain",
		"recommend PRODUCT OTHER --fields price --filter price>1 --max-per-category 2",
		"recommend --customer CUSTOMER",
		"recommend --list best-sellers",
		"recommend --list trending",
		"recommend --list new",
		"recommend --list similar PRODUCT",
		"recommend --query red",
		"rules add pin PRODUCT --for OTHER",
		"rules list --history",
		"customer CUSTOMER",
		"forget CUSTOMER --dry-run",
		"collectors",
		"status",
		"setup --print-roles",
	}
	surveyedReports = []string{
		"sales",
		"sales by=product",
		"sales by=category",
		"sales by=seller",
		"sales interval=day",
		"returns",
		"views by=category",
		"fix-first",
		"recommendations",
		"recommendations by=source",
		"recommendations by=product",
		"holdout",
	}
	surveyedRoutes = []string{
		"/v1/recommendations?product=PRODUCT&fields=price,image&filter=price>1",
		"/v1/recommendations?list=trending",
		"/v1/recommendations?list=similar&product=PRODUCT",
		"/v1/recommendations?query=red",
		"/v1/customers/CUSTOMER/recommendations",
		"/v1/products?q=re",
		"/v1/rules",
		"/v1/rules/preview?product=PRODUCT&rule_kind=hide&rule_product=OTHER",
		"/v1/status",
	}
)

func BenchmarkSmallShop(b *testing.B) {
	r := newRig(b)
	r.shop.Products = 500
	r.recs("import", r.products(), r.withCustomers(r.orders(0, 3000), 1000), r.events(20_000), "--sync")
	r.survey("C1")
}

// survey times the commands and routes that no other benchmark does, on a shop that is synced.
func (r *rig) survey(customer string) {
	url, stop := r.serve()
	best := r.fetch(http.MethodGet, url+"/v1/recommendations?list=best-sellers", "").Get("recommendations.#.id").Array()
	placeholders := strings.NewReplacer("PRODUCT", best[0].Str, "OTHER", best[1].Str, "CUSTOMER", customer)
	for _, route := range surveyedRoutes {
		r.timeRoute(route, url+placeholders.Replace(route))
	}
	r.reportAlone("POST and DELETE /v1/rules", median(3, func() measure {
		return timed(func() {
			rule := r.fetch(http.MethodPost, url+"/v1/rules", fmt.Sprintf(`{"kind":"hide","product":%s}`, best[0].Raw))
			r.fetch(http.MethodDelete, url+"/v1/rules/"+rule.Get("id").Str, "")
		})
	}))
	for _, asked := range surveyedReports {
		name, option, _ := strings.Cut(asked, " ")
		r.clearCaches()
		route := timed(func() { r.fetch(http.MethodGet, url+"/v1/reports/"+name+"?"+option, "") })
		arguments := []string{"report", name}
		if option != "" {
			arguments = append(arguments, "--"+option)
		}
		r.clearCaches()
		r.metrics("report "+asked, map[string]float64{"s": r.recs(arguments...).seconds, "route-s": route.seconds})
	}
	stop()
	for _, command := range surveyedCommands {
		r.reportAlone(command, r.recs(strings.Fields(placeholders.Replace(command))...))
	}
}

// timeRoute reports a server's first answer, which may build an index, and its later ones.
func (r *rig) timeRoute(name, url string) {
	ask := func() measure { return timed(func() { r.fetch(http.MethodGet, url, "") }) }
	first := ask()
	r.metrics("GET "+name, map[string]float64{"first-s": first.seconds, "s": median(5, ask).seconds})
}
