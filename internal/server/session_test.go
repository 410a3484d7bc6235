package server

import (
	"crypto/tls"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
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
	statusWith := func(token string, life time.Duration) int {
		keys := credentialsOf(Options{AdminToken: token}, "tea", nil)
		signed := session{id: "s1", expires: time.Now().Add(life), role: admin}
		cookie := keys.cookieOf(signed, &http.Request{Host: "example.com"})
		return api.get("/v1/status", withCookie(cookie)).Code
	}
	assert.Equal(t, http.StatusOK, statusWith(adminToken, time.Hour))
	assert.Equal(t, http.StatusUnauthorized, statusWith(adminToken, -time.Second))
	assert.Equal(t, http.StatusUnauthorized, statusWith("former", time.Hour))
}

func TestACustomersSignatureIsNoSession(t *testing.T) {
	api := newAPI(t, withEverySecret())
	cookie := api.signIn()
	// A shop may sign its customers with the admin token, and they may have any name.
	signed := signatureFor(adminToken, cookie.Name+" s1", time.Hour)
	cookie.Value = "s1." + signed.expires + "." + signed.mac
	assert.Equal(t, http.StatusUnauthorized, api.get("/v1/status", withCookie(cookie)).Code)
}

func TestSigningOutEndsThatSessionAloneAndOutlastsARestart(t *testing.T) {
	dataDir := t.TempDir()
	start := func() *testAPI {
		ended, err := openSignedOut(dataDir)
		require.NoError(t, err)
		shop := newFakeShop().features()
		shop.signedOut = ended
		return &testAPI{t: t, handler: newHandler(withEverySecret(), shop)}
	}
	api := start()
	left, other := withCookie(api.signIn()), withCookie(api.signIn())
	fromElsewhere := withHeader("Sec-Fetch-Site", "cross-site")
	assert.Equal(t, http.StatusForbidden, api.post("/signout", "", other, fromElsewhere).Code)
	assert.Equal(t, http.StatusNoContent, api.post("/signout", "", left).Code)

	for _, server := range []*testAPI{api, start()} {
		assert.Equal(t, http.StatusUnauthorized, server.get("/v1/status", left).Code)
		assert.Equal(t, http.StatusOK, server.get("/v1/status", other).Code)
	}
}

func TestTwoServersOfOneHostShareNoSession(t *testing.T) {
	api := newAPI(t, withEverySecret())
	onFirst := func(r *http.Request) { r.Host = "localhost:8080" }
	onSecond := func(r *http.Request) { r.Host = "localhost:8081" }
	first, second := api.signIn(onFirst), api.signIn(onSecond)
	assert.NotEqual(t, first.Name, second.Name)

	second.Value = first.Value
	assert.Equal(t, http.StatusOK, api.get("/v1/status", onFirst, withCookie(first)).Code)
	reply := api.get("/v1/status", onSecond, withCookie(first), withCookie(second))
	assert.Equal(t, http.StatusUnauthorized, reply.Code)
}

func TestSpaceAroundAPastedTokenIsIgnored(t *testing.T) {
	reply := newAPI(t, withEverySecret()).post("/signin", "token=+"+adminToken+"+%0A", asForm)
	assert.Equal(t, http.StatusNoContent, reply.Code)
}

func TestOnlyPicturesMayComeFromElsewhere(t *testing.T) {
	policy := newAPI(t, withEverySecret()).get("/", asAdmin).Header().Get("Content-Security-Policy")
	assert.Contains(t, policy, "default-src 'self'; script-src 'self'; img-src 'self' https: http:;")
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
