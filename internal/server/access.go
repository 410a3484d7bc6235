package server

import (
	"crypto/hmac"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// access is who may call a route. The admin may call all.
type access int

const (
	adminOnly access = iota
	// customer is whoever holds the shop's signature of the id in the path.
	customer
	storefront
	// eventSender is the storefront, or a holder of the ingest key.
	eventSender
	anyone
)

const (
	sessionCookie = "recs_session"
	sessionLife   = 12 * time.Hour
	// maxSignatureLife keeps a mistaken expiry, such as one in milliseconds, from lasting for ever.
	maxSignatureLife = 31 * 24 * time.Hour
)

var sameOrigin = http.NewCrossOriginProtection()

func equal(given, secret string) bool {
	return secret != "" && subtle.ConstantTimeCompare([]byte(given), []byte(secret)) == 1
}

// Sign is the signature with which a customer's page may read their history until expires, in Unix seconds.
func Sign(secret, customerID string, expires int64) string {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(customerID + "\n" + strconv.FormatInt(expires, 10)))
	return hex.EncodeToString(mac.Sum(nil))
}

func signed(secret, subject, expiry, signature string) bool {
	expires, err := strconv.ParseInt(expiry, 10, 64)
	now := time.Now()
	return err == nil && secret != "" && expires > now.Unix() && expires < now.Add(maxSignatureLife).Unix() && equal(signature, Sign(secret, subject, expires))
}

// sessionSecret is not the token itself, so that a customer's signature can never pass for a session.
func (s *Server) sessionSecret() string { return "session " + s.options.AdminToken }

func (s *Server) startSession(w http.ResponseWriter, r *http.Request) {
	expires := time.Now().Add(sessionLife)
	http.SetCookie(w, &http.Cookie{ //nolint:gosec // Secure wherever there is TLS.
		Name: sessionCookie, Value: strconv.FormatInt(expires.Unix(), 10) + "." + Sign(s.sessionSecret(), "admin", expires.Unix()), Path: "/", Expires: expires,
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https",
	})
}

func bearerToken(r *http.Request) (token string, given bool) {
	scheme, token, found := strings.Cut(r.Header.Get("Authorization"), " ")
	if !found || !strings.EqualFold(scheme, "Bearer") {
		return "", false
	}
	return token, true
}

func (s *Server) isAdmin(r *http.Request) bool {
	if token, given := bearerToken(r); given {
		return equal(token, s.options.AdminToken)
	}
	// A browser sends the cookie whichever page asks, so a change must come from the dashboard's own.
	cookie, err := r.Cookie(sessionCookie)
	if err != nil || sameOrigin.Check(r) != nil {
		return false
	}
	expiry, signature, _ := strings.Cut(cookie.Value, ".")
	return signed(s.sessionSecret(), "admin", expiry, signature)
}

// sendsTrustedEvents ignores the dashboard's cookie, which an admin's browser also sends from the shop's own pages.
func (s *Server) sendsTrustedEvents(r *http.Request) bool {
	token, _ := bearerToken(r)
	if equal(token, s.options.AdminToken) || equal(token, s.options.IngestKey) {
		return true
	}
	return s.options.IngestKey != "" && equal(r.URL.Query().Get("key"), s.options.IngestKey)
}

// isStorefront needs no test for loopback: off it, the server does not start without a key.
func (s *Server) isStorefront(r *http.Request) bool {
	return s.options.StorefrontKey == "" || equal(r.URL.Query().Get("key"), s.options.StorefrontKey)
}

func (s *Server) hasSignature(query url.Values, customerID string) bool {
	return signed(s.options.SigningSecret, customerID, query.Get("expires"), query.Get("signature"))
}

func (s *Server) allows(who access, r *http.Request) bool {
	switch who {
	case anyone:
		return true
	case storefront:
		return s.isStorefront(r) || s.isAdmin(r)
	case eventSender:
		return s.isStorefront(r) || s.sendsTrustedEvents(r) || s.isAdmin(r)
	case customer:
		return s.hasSignature(r.URL.Query(), r.PathValue("id")) || s.isAdmin(r)
	default:
		return s.isAdmin(r)
	}
}

func (who access) refusal() string {
	switch who {
	case storefront:
		return "give the storefront key as ?key="
	case eventSender:
		return "give the storefront key as ?key=, or the ingest key as Authorization: Bearer KEY"
	case customer:
		return "give ?expires= and ?signature= made for this customer, or the admin token"
	default:
		return "give the admin token as Authorization: Bearer TOKEN"
	}
}

// security is the route's requirement in OpenAPI's terms.
func (who access) security() []map[string][]string {
	admin := map[string][]string{"adminToken": {}}
	return map[access][]map[string][]string{
		adminOnly:   {admin},
		customer:    {{"signature": {}}, admin},
		storefront:  {{"storefrontKey": {}}, admin},
		eventSender: {{"storefrontKey": {}}, {"ingestKey": {}}, admin},
	}[who]
}
