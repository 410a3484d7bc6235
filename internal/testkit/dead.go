package testkit

import (
	"net"
	"testing"

	"github.com/stretchr/testify/require"
)

// DeadURL is an address on loopback that refuses every connection, as a cluster that is down does.
func DeadURL(tb testing.TB) string {
	tb.Helper()
	listener, err := new(net.ListenConfig).Listen(tb.Context(), "tcp", "127.0.0.1:0")
	require.NoError(tb, err)
	defer listener.Close()
	address := listener.Addr().String()

	// One open connection keeps the port from being given to anyone else once the listener has closed.
	client, err := new(net.Dialer).DialContext(tb.Context(), "tcp", address)
	require.NoError(tb, err)
	tb.Cleanup(func() { _ = client.Close() })
	accepted, err := listener.Accept()
	require.NoError(tb, err)
	tb.Cleanup(func() { _ = accepted.Close() })
	return "http://" + address
}
