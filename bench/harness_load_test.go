package bench_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/stretchr/testify/require"
)

type request struct {
	method, path, body string
}

// load is some requests, sent over and over as fast as they are answered.
type load struct {
	url         string
	requests    []request
	connections int
	seconds     int
}

type throughput struct {
	perSecond, p99Millis float64
}

func (r *rig) requireLoopback(url string) {
	require.Regexp(r.b, `^http://(127\.0\.0\.1|localhost):`, url, "load goes to loopback only")
}

// wrk puts a load on a server, and expects no request to fail.
func (r *rig) wrk(l load) throughput {
	r.requireLoopback(l.url)
	requests := r.generate("requests", func(out io.Writer) {
		for _, one := range l.requests {
			fmt.Fprintf(out, "%s\t%s\t%s\n", one.method, one.path, one.body)
		}
	})
	command := exec.CommandContext(r.b.Context(), "wrk",
		"-t1", fmt.Sprint("-c", l.connections), fmt.Sprint("-d", l.seconds), "--timeout", "10s",
		"-s", "requests.lua", l.url, "--", requests)
	output, err := command.Output()
	require.NoError(r.b, err)

	printed := string(output)
	resultLine := printed[strings.LastIndex(printed, "result"):]
	var result throughput
	var failures int
	_, err = fmt.Sscanf(resultLine, "result %f %f %d", &result.perSecond, &result.p99Millis, &failures)
	require.NoError(r.b, err)
	require.Zero(r.b, failures, printed)
	return result
}

const pacedSeconds = 5

// pacedP99 asks for some paths in turn at a fixed rate, which wrk cannot do, and returns milliseconds.
// Each request is timed from when it was sent.
func (r *rig) pacedP99(url string, paths []string, perSecond float64) float64 {
	const (
		connections = 64
		length      = pacedSeconds * time.Second
		leeway      = 500 * time.Millisecond
	)
	r.requireLoopback(url)
	requestsOnEach := int(length.Seconds() * perSecond / connections)
	millis := make([]float64, connections*requestsOnEach)
	began := time.Now()
	var senders sync.WaitGroup
	for sender := range connections {
		senders.Go(func() {
			connection, err := new(net.Dialer).DialContext(r.b.Context(), "tcp", strings.TrimPrefix(url, "http://"))
			require.NoError(r.b, err)
			defer connection.Close()
			replies := bufio.NewReader(connection)
			for turn := sender; turn < len(millis); turn += connections {
				due := began.Add(time.Duration(float64(turn) / perSecond * float64(time.Second)))
				time.Sleep(time.Until(due))
				answered := timed(func() { r.askForList(connection, replies, paths[turn%len(paths)]) })
				millis[turn] = 1000 * answered.seconds
			}
		})
	}
	senders.Wait()
	require.Less(r.b, time.Since(began), length+leeway, "the rate was not kept up")
	slices.Sort(millis)
	return millis[len(millis)*99/100]
}

// askForList writes the request by hand, since an http.Client would take the cores that the server needs.
func (r *rig) askForList(connection io.Writer, replies *bufio.Reader, path string) {
	fmt.Fprintf(connection, "GET %s HTTP/1.1\r\nHost: recs\r\n\r\n", path)
	reply, err := http.ReadResponse(replies, nil)
	require.NoError(r.b, err)
	require.NoError(r.b, reply.Body.Close())
}
