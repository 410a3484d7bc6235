package server

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"recs/internal/server/dashboard"
)

func TestTheLayoutHasThePrefixAndThePages(t *testing.T) {
	options := withEverySecret()
	panels := []dashboard.Panel{{Kind: "runs", Title: "Runs"}}
	options.Pages = []dashboard.Page{{ID: "own", Title: "Own", Panels: panels}}
	assert.JSONEq(t, `{
		"prefix": "tea",
		"pages": [{"id": "own", "title": "Own", "panels": [{"kind": "runs", "title": "Runs"}]}]
	}`, newAPI(t, options).get("/v1/dashboard", asAdmin).Body.String())
}

func TestTheSignInPagesFilesNeedNoCredential(t *testing.T) {
	api := newAPI(t, withEverySecret())
	assert.Equal(t, http.StatusOK, api.get("/assets/signin.js").Code)
	assert.Equal(t, http.StatusOK, api.get("/assets/style.css").Code)
	assert.Equal(t, http.StatusNotFound, api.get("/assets/nothing.js").Code)
}
