package server

import (
	"context"
	"io/fs"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"recs/internal/server/dashboard"
)

// contentPolicy lets the dashboard run only its own files, whatever text a query or a name holds.
// Pictures alone may come from elsewhere, since they are at the catalogue's addresses.
const contentPolicy = "default-src 'self'; script-src 'self'; img-src 'self' https: http:; object-src 'none'; " +
	"base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

const maxFormBytes = 64 << 10

// Layout is the dashboard's pages.
type Layout struct {
	Prefix string           `json:"prefix"`
	Pages  []dashboard.Page `json:"pages"`
	// Viewer says that the caller may change nothing, and see no customer's own data.
	Viewer bool `json:"viewer,omitzero"`
}

// dashboardHandlers serve the embedded files, and sign the staff in and out.
type dashboardHandlers struct {
	keys   *credentials
	layout Layout
}

func (h dashboardHandlers) addRoutes(r *router) {
	addJSON(r, staff, route{
		method:  http.MethodGet,
		path:    "/v1/dashboard",
		id:      "dashboard",
		summary: "The dashboard's pages and panels",
	}, h.showLayout)
	addRaw(r, anyone, route{
		method:  http.MethodGet,
		path:    "/recs.js",
		id:      "script",
		summary: "The script for a shop's pages",
	}, h.storefrontScript)

	// The scripts and styles hold no data, and the sign-in page needs them.
	r.mount(anyone, "GET /assets/{file}", h.asset)
	r.mount(anyone, "GET /{$}", h.home)
	r.mount(anyone, "POST /signin", h.signIn)
	r.mount(anyone, "POST /signout", h.signOut)
}

func (h dashboardHandlers) showLayout(ctx context.Context, _ *noParameters) (Layout, error) {
	if askedByAdmin(ctx) {
		return h.layout, nil
	}
	layout := h.layout
	layout.Pages = viewersPages(layout.Pages)
	layout.Viewer = true
	return layout, nil
}

func (dashboardHandlers) storefrontScript(w http.ResponseWriter, _ *http.Request) error {
	script, err := dashboard.Script()
	if err != nil {
		return err
	}
	w.Header().Set("Cache-Control", "public, max-age=3600")
	w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
	_, _ = w.Write(script)
	return nil
}

func (dashboardHandlers) asset(w http.ResponseWriter, r *http.Request) error {
	http.ServeFileFS(w, r, dashboard.Files, "static/"+r.PathValue("file"))
	return nil
}

// home is the dashboard for the staff, and the sign-in page for anyone else. A link with the token signs in.
func (h dashboardHandlers) home(w http.ResponseWriter, r *http.Request) error {
	who := h.keys.roleOfToken(r.URL.Query().Get("token"))
	if who != stranger {
		h.keys.startSession(w, r, who)
		return writePage(w, http.StatusOK, "index.html")
	}
	if h.keys.isStaff(r) {
		return writePage(w, http.StatusOK, "index.html")
	}
	w.Header().Set("WWW-Authenticate", "Bearer")
	return writePage(w, http.StatusUnauthorized, "signin.html")
}

func (h dashboardHandlers) signIn(w http.ResponseWriter, r *http.Request) error {
	r.Body = http.MaxBytesReader(w, r.Body, maxFormBytes)
	who := h.keys.roleOfToken(r.PostFormValue("token"))
	if who == stranger {
		return huma.Error401Unauthorized("That is not the admin token, nor the viewer's.")
	}
	h.keys.startSession(w, r, who)
	w.WriteHeader(http.StatusNoContent)
	return nil
}

func (h dashboardHandlers) signOut(w http.ResponseWriter, r *http.Request) error {
	if err := sameOrigin.Check(r); err != nil {
		return huma.Error403Forbidden("Only the dashboard's own pages can sign out.")
	}
	if err := h.keys.endSession(w, r); err != nil {
		return err
	}
	w.WriteHeader(http.StatusNoContent)
	return nil
}

func writePage(w http.ResponseWriter, status int, name string) error {
	page, err := fs.ReadFile(dashboard.Files, name)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", contentPolicy)
	w.Header().Set("Referrer-Policy", "no-referrer")
	w.WriteHeader(status)
	_, _ = w.Write(page)
	return nil
}
