package server

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"log"
	"net"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"recs/internal/base/advice"
	"recs/internal/events/collector"
	"recs/internal/lists/listcache"
	"recs/internal/storage"
)

const (
	headerTimeout   = 10 * time.Second
	bodyTimeout     = 30 * time.Second
	idleTimeout     = 2 * time.Minute
	shutdownTimeout = 10 * time.Second
	maxHeaderBytes  = 64 << 10
)

// Server serves one shop.
type Server struct {
	options          Options
	tokenIsGenerated bool
	listener         net.Listener
	handler          http.Handler
	lists            *listcache.Cache
	collector        *collector.Collector
}

// Listen binds the address and takes the data folder. It needs no cluster.
func Listen(ctx context.Context, shop *storage.Shop, options Options) (*Server, error) {
	tokenIsGenerated := options.AdminToken == ""
	if tokenIsGenerated {
		options.AdminToken = rand.Text()
	}
	if err := options.check(); err != nil {
		return nil, err
	}
	ended, err := openSignedOut(options.Collector.DataDir)
	if err != nil {
		return nil, err
	}
	listener, err := bind(ctx, options)
	if err != nil {
		return nil, err
	}
	events, err := collector.Open(shop, options.Collector)
	if err != nil {
		_ = listener.Close()
		return nil, err
	}
	lists := listcache.New(shop, options.CacheBytes)
	return &Server{
		options:          options,
		tokenIsGenerated: tokenIsGenerated,
		listener:         listener,
		handler:          newHandler(options, featuresOf(shop, lists, events, ended)),
		lists:            lists,
		collector:        events,
	}, nil
}

// bind gives a listener that speaks TLS if the options name a certificate.
func bind(ctx context.Context, options Options) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", options.Listen)
	if err != nil {
		return nil, advice.Errorf("%w; name another address with %s", err, advice.Named("listen"))
	}
	if options.TLSCert == "" && options.TLSKey == "" {
		return listener, nil
	}
	certificate, err := tls.LoadX509KeyPair(options.TLSCert, options.TLSKey)
	if err != nil {
		_ = listener.Close()
		return nil, advice.Errorf("read %s and %s: %w", advice.Named("tls-cert"), advice.Named("tls-key"), err)
	}
	config := &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12}
	return tls.NewListener(listener, config), nil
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
	if s.tokenIsGenerated {
		return s.URL() + "/?token=" + url.QueryEscape(s.options.AdminToken)
	}
	return s.URL() + "/"
}

// Run serves until ctx ends, finishes the requests in flight, and then closes the archive.
func (s *Server) Run(ctx context.Context) error {
	// The requests in flight need the cache and the collector, so those outlive ctx.
	background, stop := context.WithCancel(context.WithoutCancel(ctx))
	var loops sync.WaitGroup
	var collectorErr error
	loops.Go(func() { s.lists.Run(background) })
	loops.Go(func() { collectorErr = s.collector.Run(background) })

	web := &http.Server{
		Handler:           s.handler,
		BaseContext:       func(net.Listener) context.Context { return background },
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       bodyTimeout,
		WriteTimeout:      reportTimeout + bodyTimeout,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    maxHeaderBytes,
		ErrorLog:          log.New(zerolog.Ctx(ctx), "", 0),
	}
	serveErr := serveUntilDone(ctx, web, s.listener)
	stop()
	loops.Wait()
	return errors.Join(serveErr, collectorErr)
}

// serveUntilDone gives the requests in flight a while to finish once ctx has ended, and then cuts them off.
func serveUntilDone(ctx context.Context, web *http.Server, listener net.Listener) error {
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}

	draining, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
	defer cancel()
	if err := web.Shutdown(draining); err != nil {
		return web.Close()
	}
	return nil
}
