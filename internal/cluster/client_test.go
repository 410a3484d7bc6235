package cluster_test

import (
	"context"
	"crypto/tls"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/base/advice"
	"recs/internal/cluster"
)

func inShell(err error) string {
	return advice.Word(err, advice.AsFlag)
}

var getRoot = cluster.Request{Method: http.MethodGet, Path: "/"}

func TestCredentialsAndTLS(t *testing.T) {
	echo := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, r.URL.Path+r.Header.Get("Authorization"))
	}))
	defer echo.Close()
	caFile := filepath.Join(t.TempDir(), "ca.pem")
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: echo.Certificate().Raw})
	require.NoError(t, os.WriteFile(caFile, certificate, 0o600))
	ask := func(config cluster.Config) (string, error) {
		config.URLs = []string{echo.URL + "/es/"}
		client, err := cluster.New(config)
		require.NoError(t, err)
		return client.Do(t.Context(), getRoot)
	}

	_, err := ask(cluster.Config{})
	assert.Contains(t, inShell(err), "--ca-file")
	for want, config := range map[string]cluster.Config{
		"/es/APIKey k":   {CAFile: caFile, APIKey: "k"},
		"/es/Basic dTpw": {CAFile: caFile, Username: "u", Password: "p"},
	} {
		got, err := ask(config)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}

func TestTheNameHasNoCredentials(t *testing.T) {
	cloudID := "shop:" + base64.StdEncoding.EncodeToString([]byte("cloud.example:9243$abc$kibana"))
	for want, config := range map[string]cluster.Config{
		"https://abc.cloud.example:9243":        {CloudID: cloudID},
		"https://a.example/es,http://b.example": {URLs: []string{"https://u:p@a.example/es/", " http://b.example"}},
	} {
		client, err := cluster.New(config)
		require.NoError(t, err)
		assert.Equal(t, want, client.Name())
	}
}

func TestABadConfigurationIsRefusedWithoutRepeatingSecrets(t *testing.T) {
	empty := filepath.Join(t.TempDir(), "empty.pem")
	require.NoError(t, os.WriteFile(empty, nil, 0o600))
	good := []string{"http://a.example"}
	for _, c := range []struct {
		config cluster.Config
		want   string
	}{
		{config: cluster.Config{URLs: []string{"a.example:9200"}}, want: "must look like https://host:9200"},
		{config: cluster.Config{URLs: []string{"ftp://a.example"}}, want: "must look like"},
		{config: cluster.Config{URLs: []string{"http://u:1/secret@a.example"}}, want: "must look like"},
		{config: cluster.Config{CloudID: "shop:secret"}, want: "--cloud-id is not a Cloud ID"},
		{config: cluster.Config{URLs: good, CAFile: empty + ".gone"}, want: "read --ca-file: "},
		{config: cluster.Config{URLs: good, CAFile: empty}, want: "--ca-file " + empty + " holds no PEM"},
	} {
		_, err := cluster.New(c.config)
		assert.Contains(t, inShell(err), c.want)
		assert.NotContains(t, inShell(err), "secret")
	}
}

func TestANodeThatIsDownIsPassedOver(t *testing.T) {
	down := httptest.NewServer(http.NotFoundHandler())
	_, up := replying(t, ok("here"))
	down.Close()

	client, err := cluster.New(cluster.Config{URLs: []string{down.URL, up.url}})
	require.NoError(t, err)
	answer, err := client.Do(t.Context(), getRoot)
	require.NoError(t, err)
	assert.Equal(t, "here", answer)

	// This would take two minutes if an address that never answered were retried.
	mistyped, err := cluster.New(cluster.Config{URLs: []string{down.URL}})
	require.NoError(t, err)
	_, err = mistyped.Do(t.Context(), getRoot)
	assert.Contains(t, inShell(err), "check --url, or start a node with `recs local up`")
}

func TestOnlyFailuresThatMayPassAreRetried(t *testing.T) {
	for _, c := range []struct {
		status  int
		kind    string
		retried bool
	}{
		{status: http.StatusTooManyRequests, retried: true},
		{status: http.StatusRequestTimeout, retried: true},
		{status: http.StatusServiceUnavailable, retried: true},
		{status: http.StatusInternalServerError, kind: "script_exception"},
		{status: http.StatusServiceUnavailable, kind: "too_many_buckets_exception"},
		{status: http.StatusBadRequest},
		{status: http.StatusConflict},
	} {
		client, _ := replying(t, reply{status: c.status, body: `{"error":{"type":"` + c.kind + `"}}`}, ok("{}"))
		_, err := client.Do(t.Context(), getRoot)
		if c.retried {
			assert.NoError(t, err, c)
		} else {
			assert.Equal(t, c.status, cluster.StatusOf(err), c)
		}
	}
}

func TestRefusalsNameTheCauseAndTheWayOut(t *testing.T) {
	const caused = `{"error":{"type":"t","reason":"a b","root_cause":[{"reason":"b"}],"caused_by":{"reason":"c"}}}`
	const blocked = `{"error":{"type":"cluster_block_exception","reason":"full"}}`
	for want, refusal := range map[string]reply{
		" answered 400 t: a b: c":          {status: http.StatusBadRequest, body: caused},
		" answered 400 error: Bad Request": {status: http.StatusBadRequest, body: "<html>Basic dTpw</html>"},
		" answered 405 error: no such":     {status: http.StatusMethodNotAllowed, body: `{"error":"no such"}`},
		"; set RECS_API_KEY":               {status: http.StatusUnauthorized},
		"lists missing privileges":         {status: http.StatusForbidden},
		"full; free disk space":            {status: http.StatusForbidden, body: blocked},
	} {
		client, _ := replying(t, refusal)
		_, err := client.Do(t.Context(), getRoot)
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "dTpw")
	}
}

func TestAnUnreachableClusterGetsAdviceThatFitsTheCause(t *testing.T) {
	for want, cause := range map[string]error{
		"name the cluster's certificate authority with --ca-file": &tls.CertificateVerificationError{
			Err: errors.New("unknown authority"),
		},
		"see whether the cluster is red or overloaded, or raise --timeout": context.DeadlineExceeded,
		"if the cluster uses TLS, begin --url with https://":               io.EOF,
	} {
		err := fmt.Errorf("sync: %w", &cluster.UnreachableError{Cluster: "http://a", Err: cause})
		assert.Equal(t, "sync: cannot reach the cluster at http://a: "+cause.Error()+"; "+want, inShell(err))
		assert.ErrorIs(t, err, cause)
	}
}

func TestABlockIsToldFromADenialAndFromAnOutage(t *testing.T) {
	const block = "cluster_block_exception"
	readOnly := &cluster.Error{Status: http.StatusForbidden, Type: block}
	assert.True(t, cluster.IsBlocked(readOnly))
	assert.False(t, cluster.IsDenied(readOnly))
	assert.True(t, cluster.IsDenied(&cluster.Error{Status: http.StatusForbidden, Type: "security_exception"}))
	assert.False(t, cluster.IsBlocked(&cluster.Error{Status: http.StatusServiceUnavailable, Type: block}))
}
