package cluster

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/base/advice"
	"recs/internal/testkit/hosted"
)

// No request is sent to these hosts.
func TestRequestsAreSignedOnlyIfAskedOrPlainlyForAmazon(t *testing.T) {
	const domain = "https://search-shop-abc.eu-west-1.es.amazonaws.com"
	for _, c := range []struct {
		config Config
		want   string
	}{
		{config: Config{URLs: []string{domain + ":443"}}, want: "eu-west-1"},
		{config: Config{URLs: []string{"https://vpc-a.us-gov-west-1.es.amazonaws.com"}}, want: "us-gov-west-1"},
		{config: Config{URLs: []string{"https://search-a.cn-north-1.es.amazonaws.com.cn"}}, want: "cn-north-1"},
		{config: Config{URLs: []string{"https://search-a.aos.us-east-2.on.aws"}}, want: "us-east-2"},
		{config: Config{URLs: []string{"https://search.example"}, SigningRegion: "eu-west-3"}, want: "eu-west-3"},
		{config: Config{URLs: []string{"https://search.example"}}},
		{config: Config{URLs: []string{domain + ".example"}}},
		{config: Config{URLs: []string{domain, "https://search.example"}}},
		{config: Config{URLs: []string{domain}, SigningRegion: NoSigning}},
		{config: Config{URLs: []string{domain}, Username: "master", Password: "secret"}},
		{config: Config{URLs: []string{domain}, APIKey: "key"}},
		{config: Config{URLs: []string{"https://master:secret@search-a.eu-west-1.es.amazonaws.com"}}},
	} {
		addresses, err := c.config.addresses()
		require.NoError(t, err)
		region, err := c.config.regionToSignFor(addresses)
		require.NoError(t, err)
		assert.Equal(t, c.want, region, c.config)
	}
}

func TestWhatCannotWorkOnAmazonIsRefusedBeforeAnyRequest(t *testing.T) {
	anywhere := []string{"https://search.example"}
	for want, config := range map[string]Config{
		"cannot work on Amazon OpenSearch Serverless": {URLs: []string{"https://a.eu-west-1.aoss.amazonaws.com"}},
		"no refresh, scroll or delete by query":       {URLs: []string{"https://a.aoss.eu-west-1.on.aws"}},
		"--sigv4-region must be a region":             {URLs: anywhere, SigningRegion: "true"},
		"either those or --sigv4-region":              {URLs: anywhere, SigningRegion: "eu-west-1", APIKey: "key"},
	} {
		_, err := New(config)
		assert.Contains(t, advice.Word(err, advice.AsFlag), want)
	}
}

// imitatedDomain gives the test the domain's keys, and no other place to look for any.
func imitatedDomain(t *testing.T, node http.HandlerFunc) Config {
	for _, name := range []string{
		"AWS_PROFILE", "AWS_DEFAULT_PROFILE", "AWS_WEB_IDENTITY_TOKEN_FILE", "AWS_ACCESS_KEY", "AWS_SECRET_KEY",
		"AWS_CONTAINER_CREDENTIALS_FULL_URI", "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI",
	} {
		t.Setenv(name, "")
	}
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	t.Setenv("AWS_CONFIG_FILE", filepath.Join(t.TempDir(), "absent"))
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", filepath.Join(t.TempDir(), "absent"))
	t.Setenv("AWS_ACCESS_KEY_ID", hosted.AccessKey)
	t.Setenv("AWS_SECRET_ACCESS_KEY", hosted.SecretKey)
	t.Setenv("AWS_SESSION_TOKEN", hosted.SessionToken)
	domain := new(hosted.Amazon)
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		domain.Serve(w, r, node)
	}))
	t.Cleanup(front.Close)
	return Config{URLs: []string{front.URL}, SigningRegion: hosted.Region}
}

func echo(w http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(w, r.Body)
}

func TestEachTryIsSignedForItsOwnNode(t *testing.T) {
	var tries atomic.Int32
	busyAtFirst := func(w http.ResponseWriter, r *http.Request) {
		if tries.Add(1) < 3 {
			w.WriteHeader(http.StatusTooManyRequests)
		}
		echo(w, r)
	}
	config := imitatedDomain(t, busyAtFirst)
	config.URLs = append(config.URLs, imitatedDomain(t, busyAtFirst).URLs...)
	client, err := New(config)
	require.NoError(t, err)

	const awkwardPath = "/a-*,b/_doc/caf%C3%A9%20%2F+?routing=a+b&filter_path=items.*.status,error"
	reply, err := client.Do(t.Context(), Request{Method: http.MethodPut, Path: awkwardPath, Body: "thé"})
	require.NoError(t, err)
	assert.Equal(t, `"thé"`, reply)
	assert.EqualValues(t, 3, tries.Load())
}

func TestACompressedBodyIsSignedAsItIsSent(t *testing.T) {
	config := imitatedDomain(t, echo)
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = io.WriteString(packer, "{}\n")
	require.NoError(t, packer.Close())
	ofUnknownLength := io.MultiReader(bytes.NewReader(packed.Bytes()))
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, config.URLs[0]+"/_bulk", ofUnknownLength)
	require.NoError(t, err)
	request.Header.Set("Content-Encoding", "gzip")

	response, err := newSigner(http.DefaultTransport, hosted.Region).RoundTrip(request)
	require.NoError(t, err)
	defer response.Body.Close()
	echoed, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	assert.Equal(t, packed.Bytes(), echoed)
}

func TestFaultsOfSigningNameTheirCauseAndNoSecret(t *testing.T) {
	for want, spoil := range map[string]func(*Config){
		"check the secret key":        func(*Config) { t.Setenv("AWS_SECRET_ACCESS_KEY", "wrong") },
		"unknown or have expired":     func(*Config) { t.Setenv("AWS_SESSION_TOKEN", "old") },
		"or give --sigv4-region none": func(*Config) { t.Setenv("AWS_ACCESS_KEY_ID", "") },
		"in another region":           func(config *Config) { config.SigningRegion = "us-east-1" },
		"takes no unsigned requests":  func(config *Config) { config.SigningRegion = "" },
	} {
		config := imitatedDomain(t, echo)
		spoil(&config)
		client, err := New(config)
		require.NoError(t, err)
		_, err = client.Server(t.Context())
		message := advice.Word(err, advice.AsFlag)
		assert.Contains(t, message, want)
		assert.NotContains(t, message, hosted.SessionToken)
	}
}
