package server

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"

	"recs/internal/base/advice"
	"recs/internal/events/collector"
	"recs/internal/lists/holdout"
	"recs/internal/server/dashboard"
)

// Options configure a Server.
type Options struct {
	Listen string
	// AdminToken is generated if it is empty.
	AdminToken string
	// ViewerToken reads all but customers' own data, and changes nothing.
	ViewerToken   string
	StorefrontKey string
	// IngestKey may only post events, which are then trusted.
	IngestKey     string
	SigningSecret string
	// StorefrontFilters are the catalogue fields that anyone may filter on, and so probe.
	StorefrontFilters []string
	// StorefrontFields are those that anyone may read.
	StorefrontFields []string
	// Holdout is the share of visitors who get no lists.
	Holdout holdout.Percent
	// FacetIndices are the indices besides its own that the admin may facet.
	FacetIndices    []string
	Origins         []string
	TLSCert, TLSKey string
	CacheBytes      uint64
	Pages           []dashboard.Page
	Collector       collector.Options
	Version         string
	// SampleStorefront is served under /shop/. Only the demo has one.
	SampleStorefront http.Handler
}

// check refuses options that would open the shop to more callers than the operator means to.
func (o Options) check() error {
	address, err := net.ResolveTCPAddr("tcp", o.Listen)
	if err != nil {
		return advice.Errorf("%s must be HOST:PORT: %w", advice.Named("listen"), err)
	}
	if o.StorefrontKey == "" && !address.IP.IsLoopback() {
		return fmt.Errorf("%s is not a loopback address, so the storefront needs a key; "+
			"set RECS_STOREFRONT_KEY to any text that may stand in a web page", o.Listen)
	}
	if o.StorefrontKey != "" && (o.StorefrontKey == o.AdminToken || o.StorefrontKey == o.SigningSecret) {
		return errors.New("the storefront key is public, so the admin token and the signing secret must differ from it")
	}
	if o.IngestKey != "" && (o.IngestKey == o.StorefrontKey || o.IngestKey == o.AdminToken) {
		return errors.New("the ingest key must differ from the storefront key, which is public, " +
			"and from the admin token")
	}
	viewerToken := strings.TrimSpace(o.ViewerToken)
	for _, other := range []string{o.AdminToken, o.StorefrontKey, o.IngestKey, o.SigningSecret} {
		if viewerToken != "" && viewerToken == strings.TrimSpace(other) {
			return errors.New("the viewer token must differ from the admin token, the keys and the signing secret")
		}
	}
	return nil
}
