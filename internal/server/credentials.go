package server

import (
	"crypto/subtle"
	"net/http"
	"net/url"
	"strings"
)

// credentials are the server's secrets, and tell which of them a request holds.
type credentials struct {
	adminToken    string
	storefrontKey string
	ingestKey     string
	signingSecret string
}

func credentialsOf(options Options) *credentials {
	return &credentials{
		adminToken:    options.AdminToken,
		storefrontKey: options.StorefrontKey,
		ingestKey:     options.IngestKey,
		signingSecret: options.SigningSecret,
	}
}

// matchesSecret compares in constant time. Nothing matches a secret that is not set.
func matchesSecret(given, secret string) bool {
	return secret != "" && subtle.ConstantTimeCompare([]byte(given), []byte(secret)) == 1
}

func bearerToken(r *http.Request) (token string, given bool) {
	scheme, token, found := strings.Cut(r.Header.Get("Authorization"), " ")
	if !found || !strings.EqualFold(scheme, "Bearer") {
		return "", false
	}
	return token, true
}

func (c *credentials) isAdminToken(token string) bool {
	return matchesSecret(token, c.adminToken)
}

// isAdmin goes by the bearer token if there is one, and otherwise by the dashboard's cookie.
func (c *credentials) isAdmin(r *http.Request) bool {
	if token, given := bearerToken(r); given {
		return c.isAdminToken(token)
	}
	return c.hasSession(r)
}

// sendsTrustedEvents ignores the dashboard's cookie, which an admin's browser also sends from the shop's own pages.
func (c *credentials) sendsTrustedEvents(r *http.Request) bool {
	token, _ := bearerToken(r)
	if c.isAdminToken(token) || matchesSecret(token, c.ingestKey) {
		return true
	}
	return c.ingestKey != "" && matchesSecret(r.URL.Query().Get("key"), c.ingestKey)
}

// isStorefront holds for everyone if no key is set. Off loopback the server does not start without one.
func (c *credentials) isStorefront(r *http.Request) bool {
	return c.storefrontKey == "" || matchesSecret(r.URL.Query().Get("key"), c.storefrontKey)
}

// signsCustomers reports whether the shop's backend signs its customers' ids.
func (c *credentials) signsCustomers() bool {
	return c.signingSecret != ""
}

func (c *credentials) hasSignature(query url.Values, customerID string) bool {
	given := signature{expires: query.Get("expires"), mac: query.Get("signature")}
	return given.isValid(c.signingSecret, customerID)
}
