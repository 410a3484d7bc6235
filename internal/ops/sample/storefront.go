package sample

import (
	_ "embed"
	"html/template"
	"net/http"
)

//go:embed storefront/index.html
var storefrontPage string

// storefrontProduct is what the storefront's page knows of a product.
type storefrontProduct struct {
	ID    string  `json:"id"`
	Name  string  `json:"name"`
	Price float64 `json:"price"`
}

// Storefront is a small shop of these products, which uses the recs.js of the server that serves it.
func (s Shop) Storefront() http.Handler {
	page := template.Must(template.New("storefront").Parse(storefrontPage))
	var products []storefrontProduct
	for _, p := range s.catalog() {
		products = append(products, storefrontProduct{ID: p.id, Name: p.name, Price: p.price})
	}
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		// It fails only if the browser has gone.
		_ = page.Execute(w, products)
	})
}
