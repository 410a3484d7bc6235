// Package server is the HTTP API: the storefront's routes, the collector's, the reports and the dashboard.
package server

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/rs/cors"
	"github.com/rs/zerolog"

	"recs/internal/events/collector"
	"recs/internal/lists/listcache"
	"recs/internal/server/dashboard"
	"recs/internal/storage"
)

const (
	headerLimit   = 10 * time.Second
	bodyLimit     = 30 * time.Second
	idleLimit     = 2 * time.Minute
	shutdownLimit = 10 * time.Second
	maxHeaders    = 64 << 10
)

// Options configure a Server.
type Options struct {
	Listen string
	// AdminToken is generated if it is empty.
	AdminToken    string
	StorefrontKey string
	// IngestKey may only post events, which are then trusted.
	IngestKey     string
	SigningSecret string
	// StorefrontFilters are the catalogue fields that anyone may filter on, and so probe.
	StorefrontFilters []string
	// FacetIndices are the indices besides its own that the admin may facet.
	FacetIndices    []string
	Origins         []string
	TLSCert, TLSKey string
	CacheBytes      uint64
	Pages           []dashboard.Page
	Collector       collector.Options
	Version         string
}

// Server serves one shop.
type Server struct {
	store     *storage.Shop
	options   Options
	listener  net.Listener
	generated bool
	lists     *listcache.Cache
	collector *collector.Collector
	reports   *reportCache
	// posting bounds the bodies that are in memory at once.
	posting *budget
}

// Listen binds the address and takes the data folder. It needs no cluster.
func Listen(ctx context.Context, s *storage.Shop, options Options) (_ *Server, err error) {
	server := &Server{store: s.Impatient(), options: options, generated: options.AdminToken == "", posting: newBudget()}
	if server.generated {
		server.options.AdminToken = rand.Text()
	}
	if err := server.checkExposure(); err != nil {
		return nil, err
	}
	if server.listener, err = new(net.ListenConfig).Listen(ctx, "tcp", options.Listen); err != nil {
		return nil, fmt.Errorf("%w; name another address with --listen", err)
	}
	defer func() {
		if err != nil {
			_ = server.listener.Close()
		}
	}()
	if options.TLSCert != "" || options.TLSKey != "" {
		certificate, err := tls.LoadX509KeyPair(options.TLSCert, options.TLSKey)
		if err != nil {
			return nil, fmt.Errorf("read --tls-cert and --tls-key: %w", err)
		}
		server.listener = tls.NewListener(server.listener, &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12})
	}
	if server.collector, err = collector.Open(s, options.Collector); err != nil {
		return nil, err
	}
	server.lists, server.reports = listcache.New(s, options.CacheBytes), newReportCache(server.store)
	return server, nil
}

func (s *Server) checkExposure() error {
	o := s.options
	address, err := net.ResolveTCPAddr("tcp", o.Listen)
	switch {
	case err != nil:
		return fmt.Errorf("--listen must be HOST:PORT: %w", err)
	case o.StorefrontKey == "" && !address.IP.IsLoopback():
		return fmt.Errorf("%s is not a loopback address, so the storefront needs a key; set RECS_STOREFRONT_KEY to any text that may stand in a web page", o.Listen)
	case o.StorefrontKey != "" && (o.StorefrontKey == o.AdminToken || o.StorefrontKey == o.SigningSecret):
		return errors.New("the storefront key is public, so the admin token and the signing secret must differ from it")
	case o.IngestKey != "" && (o.IngestKey == o.StorefrontKey || o.IngestKey == o.AdminToken):
		return errors.New("the ingest key must differ from the storefront key, which is public, and from the admin token")
	}
	return nil
}

// URL is the server's address.
func (s *Server) URL() string {
	if s.options.TLSCert != "" {
		return "https://" + s.listener.Addr().String()
	}
	return "http://" + s.listener.Addr().String()
}

// DashboardLink signs in by itself if the token was generated. A token that was given is never printed.
func (s *Server) DashboardLink() string {
	if s.generated {
		return s.URL() + "/?token=" + url.QueryEscape(s.options.AdminToken)
	}
	return s.URL() + "/"
}

// Run serves until ctx ends, finishes the requests in flight, and then closes the archive.
func (s *Server) Run(ctx context.Context) error {
	background, stop := context.WithCancel(context.WithoutCancel(ctx))
	var loops sync.WaitGroup
	var collectorErr error
	loops.Go(func() { s.lists.Run(background) })
	loops.Go(func() { collectorErr = s.collector.Run(background) })

	web := &http.Server{
		Handler: s.handler(), BaseContext: func(net.Listener) context.Context { return background },
		ReadHeaderTimeout: headerLimit, ReadTimeout: bodyLimit, WriteTimeout: reportLimit + bodyLimit, IdleTimeout: idleLimit, MaxHeaderBytes: maxHeaders,
		ErrorLog: log.New(zerolog.Ctx(ctx), "", 0),
	}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(s.listener) }()
	var err error
	select {
	case err = <-failed:
	case <-ctx.Done():
		draining, cancel := context.WithTimeout(background, shutdownLimit)
		defer cancel()
		if web.Shutdown(draining) != nil {
			err = web.Close()
		}
	}
	stop()
	loops.Wait()
	return errors.Join(err, collectorErr)
}

func (s *Server) handler() http.Handler {
	routes := newRouter(s)
	s.storefrontRoutes(routes)
	s.adminRoutes(routes)
	s.ruleRoutes(routes)
	s.dashboardRoutes(routes)
	if len(s.options.Origins) == 0 {
		return routes
	}
	// Credentials are not allowed, so no other origin can use the dashboard's cookie.
	return cors.New(cors.Options{AllowedOrigins: s.options.Origins, AllowedMethods: []string{http.MethodGet, http.MethodPost}, MaxAge: 7200}).Handler(routes)
}
