package server

import (
	"context"
	"io/fs"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"recs/internal/server/dashboard"
)

// contentPolicy lets the dashboard run only its own files, whatever text a query or a name holds.
const contentPolicy = "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

// Layout is the dashboard's pages.
type Layout struct {
	Prefix string           `json:"prefix"`
	Pages  []dashboard.Page `json:"pages"`
}

func (s *Server) dashboardRoutes(r *router) {
	get(r, "/v1/dashboard", adminOnly, "dashboard", "The dashboard's pages and panels", func(context.Context, *struct{}) (Layout, error) {
		return Layout{s.store.Names.Prefix, s.options.Pages}, nil
	})
	// The scripts and styles hold no data, and the sign-in page needs them.
	r.handle("GET /assets/{file}", anyone, func(w http.ResponseWriter, request *http.Request) {
		http.ServeFileFS(w, request, dashboard.Files, "static/"+request.PathValue("file"))
	})
	r.plain(&huma.Operation{Method: http.MethodGet, Path: "/recs.js", OperationID: "script", Summary: "The script for a shop's pages"}, anyone, nil,
		func(w http.ResponseWriter, request *http.Request) {
			w.Header().Set("Cache-Control", "public, max-age=3600")
			http.ServeFileFS(w, request, dashboard.Files, "recs.js")
		})
	r.handle("GET /{$}", anyone, func(w http.ResponseWriter, request *http.Request) {
		switch {
		case equal(request.URL.Query().Get("token"), s.options.AdminToken):
			s.startSession(w, request)
		case !s.isAdmin(request):
			writePage(w, http.StatusUnauthorized, "signin.html")
			return
		}
		writePage(w, http.StatusOK, "index.html")
	})
	r.handle("POST /signin", anyone, func(w http.ResponseWriter, request *http.Request) {
		request.Body = http.MaxBytesReader(w, request.Body, maxHeaders)
		if !equal(request.PostFormValue("token"), s.options.AdminToken) {
			writeProblem(w, huma.Error401Unauthorized("That is not the admin token."))
			return
		}
		s.startSession(w, request)
		w.WriteHeader(http.StatusNoContent)
	})
	r.handle("POST /signout", anyone, func(w http.ResponseWriter, _ *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: sessionCookie, Path: "/", MaxAge: -1}) //nolint:gosec // It deletes the cookie.
		w.WriteHeader(http.StatusNoContent)
	})
}

func writePage(w http.ResponseWriter, status int, name string) {
	page, _ := fs.ReadFile(dashboard.Files, name)
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", contentPolicy)
	w.Header().Set("Referrer-Policy", "no-referrer")
	if status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	w.WriteHeader(status)
	_, _ = w.Write(page)
}
