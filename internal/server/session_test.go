package server

import (
	"crypto/tls"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestTheSessionCookieIsHiddenFromScriptsAndHoldsNoToken(t *testing.T) {
	cookie := newAPI(t, withEverySecret()).signIn()
	assert.True(t, cookie.HttpOnly)
	assert.Equal(t, http.SameSiteLaxMode, cookie.SameSite)
	assert.NotContains(t, cookie.Value, adminToken)
	assert.WithinDuration(t, time.Now().Add(12*time.Hour), cookie.Expires, time.Minute)
}

func TestTheSessionCookieIsSecureWhereverThereIsTLS(t *testing.T) {
	api := newAPI(t, withEverySecret())
	overTLS := func(r *http.Request) { r.TLS = new(tls.ConnectionState) }
	assert.False(t, api.signIn().Secure)
	assert.True(t, api.signIn(overTLS).Secure)
	assert.True(t, api.signIn(withHeader("X-Forwarded-Proto", "https")).Secure)
}

func TestAWrongTokenStartsNoSession(t *testing.T) {
	api := newAPI(t, withEverySecret())
	for _, token := range []string{"", "wrong", storefrontKey, ingestKey} {
		byForm := api.post("/signin", "token="+token, asForm)
		requireProblem(t, http.StatusUnauthorized, byForm)
		assert.Empty(t, byForm.Header().Get("Set-Cookie"))

		byLink := api.get("/?token=" + token)
		assert.Equal(t, http.StatusUnauthorized, byLink.Code)
		assert.Empty(t, byLink.Header().Get("Set-Cookie"))
	}
}

func TestALinkWithTheTokenSignsIn(t *testing.T) {
	api := newAPI(t, withEverySecret())
	dashboardPage := api.get("/?token=" + adminToken)
	assert.Equal(t, "no-referrer", dashboardPage.Header().Get("Referrer-Policy"))
	assert.Contains(t, dashboardPage.Header().Get("Content-Security-Policy"), "default-src 'self'")

	again := api.get("/", withCookie(cookieOf(t, dashboardPage)))
	assert.Equal(t, http.StatusOK, again.Code)
	assert.Equal(t, dashboardPage.Body.String(), again.Body.String())
	assert.NotEqual(t, dashboardPage.Body.String(), api.get("/").Body.String())
}

func TestSigningOutDeletesTheCookie(t *testing.T) {
	api := newAPI(t, withEverySecret())
	session := api.signIn()
	deletion := cookieOf(t, api.post("/signout", "", withCookie(session)))
	assert.Equal(t, session.Name, deletion.Name)
	assert.Equal(t, session.Path, deletion.Path)
	assert.Negative(t, deletion.MaxAge)
}

func TestOnlyALiveSessionOfThisTokenHolds(t *testing.T) {
	api := newAPI(t, withEverySecret())
	statusWith := func(secret string, life time.Duration) int {
		signed := signatureFor(secret, sessionSubject, life)
		cookie := &http.Cookie{Name: sessionCookie, Value: signed.expires + "." + signed.mac}
		return api.get("/v1/status", withCookie(cookie)).Code
	}
	current := credentialsOf(withEverySecret()).sessionSecret()
	former := credentialsOf(Options{AdminToken: "former"}).sessionSecret()

	assert.Equal(t, http.StatusOK, statusWith(current, time.Hour))
	assert.Equal(t, http.StatusUnauthorized, statusWith(current, -time.Second))
	assert.Equal(t, http.StatusUnauthorized, statusWith(former, time.Hour))
	// A shop may sign its customers with the admin token, and one of them may be called "admin".
	assert.Equal(t, http.StatusUnauthorized, statusWith(adminToken, time.Hour))
}

func TestASessionChangesThingsOnlyFromTheDashboardsOwnPages(t *testing.T) {
	api := newAPI(t, withEverySecret())
	session := withCookie(api.signIn())
	for site, want := range map[string]int{
		"same-origin": http.StatusOK,
		"same-site":   http.StatusUnauthorized,
		"cross-site":  http.StatusUnauthorized,
	} {
		reply := api.send(http.MethodDelete, "/v1/rules/r1", "", session, withHeader("Sec-Fetch-Site", site))
		assert.Equal(t, want, reply.Code, site)
	}
}

func TestASessionDoesNotMakeUpForAWrongToken(t *testing.T) {
	api := newAPI(t, withEverySecret())
	reply := api.get("/v1/status", withCookie(api.signIn()), withBearer("wrong"))
	assert.Equal(t, http.StatusUnauthorized, reply.Code)
}
