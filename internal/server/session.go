package server

import (
	"crypto/rand"
	"fmt"
	"hash/crc32"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

const sessionLife = 12 * time.Hour

var sameOrigin = http.NewCrossOriginProtection()

// session is what the dashboard's cookie holds. It is signed with the token that began it, which gives its role.
// So the server keeps only the sessions that were ended early.
type session struct {
	id      string
	expires time.Time
	role    role
}

// cookieName differs between the servers of one host, since a browser does not keep cookies apart by port.
func (c *credentials) cookieName(r *http.Request) string {
	address := url.URL{Host: r.Host}
	return fmt.Sprintf("recs_session_%08x", crc32.ChecksumIEEE([]byte(c.prefix+":"+address.Port())))
}

// sessionSecret is not the token itself, so that a customer's signature can never pass for a session.
// It is empty for a role that has no token.
func (c *credentials) sessionSecret(who role) string {
	token := c.tokenOf(who)
	if token == "" {
		return ""
	}
	return "session " + token
}

// cookieOf is good only under its name, and so only for this server.
func (c *credentials) cookieOf(s session, r *http.Request) *http.Cookie {
	name := c.cookieName(r)
	mac := Sign(c.sessionSecret(s.role), name+" "+s.id, s.expires.Unix())
	return &http.Cookie{ //nolint:gosec // Secure wherever there is TLS.
		Name:     name,
		Value:    s.id + "." + strconv.FormatInt(s.expires.Unix(), 10) + "." + mac,
		Path:     "/",
		Expires:  s.expires,
		HttpOnly: true,
		SameSite: http.SameSiteLaxMode,
		Secure:   r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https",
	}
}

func (c *credentials) startSession(w http.ResponseWriter, r *http.Request, who role) {
	http.SetCookie(w, c.cookieOf(session{id: rand.Text(), expires: time.Now().Add(sessionLife), role: who}, r))
}

// endSession also ends every copy of the cookie.
func (c *credentials) endSession(w http.ResponseWriter, r *http.Request) error {
	http.SetCookie(w, &http.Cookie{Name: c.cookieName(r), Path: "/", MaxAge: -1}) //nolint:gosec // It deletes.
	current := c.sessionOf(r)
	if current.role == stranger {
		return nil
	}
	return c.signedOut.add(current)
}

// sessionOf gives a stranger's unless the request has a live one.
func (c *credentials) sessionOf(r *http.Request) session {
	// Most requests are the storefront's, which has no cookies.
	if r.Header.Get("Cookie") == "" {
		return session{}
	}
	cookie, err := r.Cookie(c.cookieName(r))
	if err != nil {
		return session{}
	}
	// A browser sends the cookie whichever page asks, so a change must come from the dashboard's own.
	if err := sameOrigin.Check(r); err != nil {
		return session{}
	}
	id, signed, _ := strings.Cut(cookie.Value, ".")
	if c.signedOut.has(id) {
		return session{}
	}
	expires, mac, _ := strings.Cut(signed, ".")
	given := signature{expires: expires, mac: mac}
	for _, who := range []role{admin, viewer} {
		if given.isValid(c.sessionSecret(who), cookie.Name+" "+id) {
			// isValid has read it.
			seconds, _ := strconv.ParseInt(expires, 10, 64)
			return session{id: id, expires: time.Unix(seconds, 0), role: who}
		}
	}
	return session{}
}
