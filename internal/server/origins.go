package server

import (
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/rs/cors"
)

// preflightSeconds is how long a browser may keep the answer to a preflight request.
const preflightSeconds = 7200

// allowOrigins lets other sites' pages read replies. It allows them no credentials, so none can use the cookie.
//
// Any page may read the receipt of its own events, or it would send them again. Where no origins are listed, the
// storefront's other routes are open to any page too, if a key guards them, and else to pages of this machine.
func allowOrigins(options Options, next http.Handler) http.Handler {
	toAll := withCORS(cors.Options{AllowedOrigins: []string{"*"}}, next)
	storefrontRoutes := toAll
	otherRoutes := next
	if len(options.Origins) > 0 {
		storefrontRoutes = withCORS(cors.Options{AllowedOrigins: options.Origins}, next)
		otherRoutes = storefrontRoutes
	} else if options.StorefrontKey == "" {
		storefrontRoutes = withCORS(cors.Options{AllowOriginFunc: isLoopbackOrigin}, next)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		path := r.URL.Path
		switch {
		case path == "/v1/events":
			toAll.ServeHTTP(w, r)
		case path == "/v1/recommendations", path == "/recs.js", strings.HasPrefix(path, "/v1/customers/"):
			storefrontRoutes.ServeHTTP(w, r)
		default:
			otherRoutes.ServeHTTP(w, r)
		}
	})
}

func withCORS(policy cors.Options, next http.Handler) http.Handler {
	policy.AllowedMethods = []string{http.MethodGet, http.MethodPost}
	policy.MaxAge = preflightSeconds
	return cors.New(policy).Handler(next)
}

func isLoopbackOrigin(origin string) bool {
	site, err := url.Parse(origin)
	if err != nil {
		return false
	}
	return site.Hostname() == "localhost" || net.ParseIP(site.Hostname()).IsLoopback()
}
