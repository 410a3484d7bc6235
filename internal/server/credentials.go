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
	viewerToken   string
	storefrontKey string
	ingestKey     string
	signingSecret string

	// prefix is the shop's, which names its cookie.
	prefix    string
	signedOut *signedOut
}

func credentialsOf(options Options, prefix string, ended *signedOut) *credentials {
	return &credentials{
		adminToken:    options.AdminToken,
		viewerToken:   options.ViewerToken,
		storefrontKey: options.StorefrontKey,
		ingestKey:     options.IngestKey,
		signingSecret: options.SigningSecret,
		prefix:        prefix,
		signedOut:     ended,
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

func (c *credentials) tokenOf(who role) string {
	switch who {
	case admin:
		return c.adminToken
	case viewer:
		return c.viewerToken
	default:
		return ""
	}
}

// roleOfToken ignores the white space that comes with a pasted token.
func (c *credentials) roleOfToken(token string) role {
	for _, who := range []role{admin, viewer} {
		if matchesSecret(strings.TrimSpace(token), strings.TrimSpace(c.tokenOf(who))) {
			return who
		}
	}
	return stranger
}

// roleOf goes by the bearer token if there is one, and otherwise by the dashboard's cookie.
func (c *credentials) roleOf(r *http.Request) role {
	if token, given := bearerToken(r); given {
		return c.roleOfToken(token)
	}
	return c.sessionOf(r).role
}

func (c *credentials) isAdmin(r *http.Request) bool {
	return c.roleOf(r) == admin
}

func (c *credentials) isStaff(r *http.Request) bool {
	return c.roleOf(r) != stranger
}

// sendsTrustedEvents ignores the dashboard's cookie, which an admin's browser also sends from the shop's own pages.
func (c *credentials) sendsTrustedEvents(r *http.Request) bool {
	token, _ := bearerToken(r)
	if c.roleOfToken(token) == admin || matchesSecret(token, c.ingestKey) {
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
