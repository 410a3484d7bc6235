package cluster

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"strings"

	"recs/internal/base/advice"
)

// UnreachableError is a request that got no whole reply.
type UnreachableError struct {
	Cluster string
	Err     error
}

func (e *UnreachableError) Error() string {
	return e.Unwrap().Error()
}

// Unwrap gives Err within advice that fits it, which a front door can word.
func (e *UnreachableError) Unwrap() error {
	switch {
	case errors.Is(e.Err, errNoAWSCredentials):
		return advice.Errorf("cannot sign requests to %s: %w; set AWS_PROFILE or AWS_ACCESS_KEY_ID, or give %s",
			e.Cluster, e.Err, advice.Set("sigv4-region", NoSigning))
	case e.untrusted():
		return e.advise("name the cluster's certificate authority with %s", "ca-file")
	case e.tooSlow():
		return e.advise("see whether the cluster is red or overloaded, or raise %s", "timeout")
	case errors.Is(e.Err, io.EOF) && strings.HasPrefix(e.Cluster, "http:"):
		return e.advise("if the cluster uses TLS, begin %s with https://", "url")
	}
	return e.advise("check %s, or start a node with `recs local up`", "url")
}

func (e *UnreachableError) advise(wayOut, option string) error {
	return advice.Errorf("cannot reach the cluster at %s: %w; "+wayOut, e.Cluster, e.Err, advice.Named(option))
}

func (e *UnreachableError) untrusted() bool {
	_, unverified := errors.AsType[*tls.CertificateVerificationError](e.Err)
	return unverified
}

// tooSlow reports whether the cluster took the request and did not answer in time.
func (e *UnreachableError) tooSlow() bool {
	_, inNetwork := errors.AsType[*net.OpError](e.Err)
	return errors.Is(e.Err, context.DeadlineExceeded) && !inNetwork
}
