package server

import (
	"net/http"
	"strconv"
	"strings"
	"time"
)

// A session is a cookie that holds its own expiry and a signature of it. The server keeps nothing.
const (
	sessionCookie  = "recs_session"
	sessionSubject = "admin"
	sessionLife    = 12 * time.Hour
)

var sameOrigin = http.NewCrossOriginProtection()

// sessionSecret is not the token itself, so that a customer's signature can never pass for a session.
func (c *credentials) sessionSecret() string {
	return "session " + c.adminToken
}

func (c *credentials) startSession(w http.ResponseWriter, r *http.Request) {
	expires := time.Now().Add(sessionLife)
	mac := Sign(c.sessionSecret(), sessionSubject, expires.Unix())
	http.SetCookie(w, &http.Cookie{ //nolint:gosec // Secure wherever there is TLS.
		Name:     sessionCookie,
		Value:    strconv.FormatInt(expires.Unix(), 10) + "." + mac,
		Path:     "/",
		Expires:  expires,
		HttpOnly: true,
		SameSite: http.SameSiteLaxMode,
		Secure:   r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https",
	})
}

func endSession(w http.ResponseWriter) {
	http.SetCookie(w, &http.Cookie{Name: sessionCookie, Path: "/", MaxAge: -1}) //nolint:gosec // It deletes the cookie.
}

func (c *credentials) hasSession(r *http.Request) bool {
	cookie, err := r.Cookie(sessionCookie)
	if err != nil {
		return false
	}
	// A browser sends the cookie whichever page asks, so a change must come from the dashboard's own.
	if err := sameOrigin.Check(r); err != nil {
		return false
	}
	expires, mac, _ := strings.Cut(cookie.Value, ".")
	return signature{expires: expires, mac: mac}.isValid(c.sessionSecret(), sessionSubject)
}
