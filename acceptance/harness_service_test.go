package acceptance_test

import (
	"io"
	"net/http"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

const adminToken = "admin-secret"

// service is a running `recs serve`.
type service struct {
	*process
	t   *testing.T
	url string
}

// serve returns once the service listens, on a free port of loopback.
func (s *shop) serve(flags ...string) *service {
	s.env["RECS_ADMIN_TOKEN"] = adminToken
	return s.served(s.start(with([]string{"serve", "--json", "--listen", "127.0.0.1:0"}, flags...)...))
}

// served waits for the line in which `recs serve --json` gives its address.
func (s *shop) served(p *process) *service {
	line, err := p.stdout.ReadString('\n')
	require.NoError(s.t, err, p.stderr.String())
	go func() { _, _ = io.Copy(io.Discard, p.stdout) }()
	return &service{process: p, t: s.t, url: gjson.Get(line, "url").Str}
}

// response has its body both as text and as JSON.
type response struct {
	gjson.Result
	status int
	header http.Header
	text   string
}

// try sends a request that may get no answer. Each header is two arguments, a name and a value.
func (v *service) try(method, path, body string, headers ...string) (response, error) {
	request, err := http.NewRequestWithContext(v.t.Context(), method, v.url+path, strings.NewReader(body))
	if err != nil {
		return response{}, err
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		return response{}, err
	}
	defer reply.Body.Close()
	text, err := io.ReadAll(reply.Body)
	if err != nil {
		return response{}, err
	}
	return response{
		Result: gjson.ParseBytes(text),
		status: reply.StatusCode,
		header: reply.Header,
		text:   string(text),
	}, nil
}

// call sends a request that must get an answer, of any status.
func (v *service) call(method, path, body string, headers ...string) response {
	v.t.Helper()
	reply, err := v.try(method, path, body, headers...)
	require.NoError(v.t, err)
	return reply
}

// get asks with no credentials.
func (v *service) get(path string) response {
	v.t.Helper()
	return v.call("GET", path, "")
}

// admin asks with the admin's token.
func (v *service) admin(path string) response {
	v.t.Helper()
	return v.call("GET", path, "", "Authorization", "Bearer "+adminToken)
}

// offer sends events as anyone can, whether or not they are taken.
func (v *service) offer(body string, headers ...string) response {
	v.t.Helper()
	return v.call("POST", "/v1/events", body, headers...)
}

// post sends events as anyone can, and expects them to be taken.
func (v *service) post(body string, headers ...string) response {
	v.t.Helper()
	reply := v.offer(body, headers...)
	require.Equal(v.t, http.StatusOK, reply.status, reply.text)
	return reply
}

func (v *service) postTrusted(body string) {
	v.t.Helper()
	v.post(body, "Authorization", "Bearer "+adminToken)
}

func (v *service) metric(name string) string {
	v.t.Helper()
	_, rest, _ := strings.Cut(v.admin("/metrics").text, "\n"+name+" ")
	value, _, _ := strings.Cut(rest, "\n")
	return value
}

// drain waits until the collector has delivered all that it has taken.
func (v *service) drain() {
	v.t.Helper()
	eventually(v.t, "the queue is empty", func() bool { return v.metric("recs_collector_backlog_bytes") == "0" })
}

func (v *service) drainAndStop() {
	v.t.Helper()
	v.drain()
	require.Zero(v.t, v.end(syscall.SIGTERM), v.stderr.String())
}
