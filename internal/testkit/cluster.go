// Package testkit gives tests and benchmarks a real cluster, the public data, and ways to break things.
package testkit

import (
	"cmp"
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/testcontainers/testcontainers-go"
	"github.com/testcontainers/testcontainers-go/wait"

	"recs/internal/cluster"
	"recs/internal/ops/localnode"
	"recs/internal/storage"
	"recs/internal/storage/install"
	"recs/internal/testkit/standin"
)

var clusterURL = sync.OnceValues(func() (string, error) {
	ctx := context.Background()
	if url := os.Getenv("RECS_TEST_URL"); url != "" {
		return url, nil
	}
	if !localnode.DockerAnswers(ctx) {
		return localnode.Default(os.Getenv).Up(ctx)
	}
	// The packages of one `go test` share the container, which testcontainers removes afterwards.
	image := cmp.Or(os.Getenv("RECS_TEST_IMAGE"), localnode.ElasticsearchImage)
	container, err := testcontainers.Run(ctx, image,
		testcontainers.WithReuseByName("recs-test-"+strings.NewReplacer(":", "-", "/", "-").Replace(image)),
		testcontainers.WithExposedPorts("9200/tcp"),
		testcontainers.WithEnv(map[string]string{
			"discovery.type": "single-node", "xpack.security.enabled": "false", "ES_JAVA_OPTS": "-Xms1g -Xmx1g", "cluster.routing.allocation.disk.threshold_enabled": "false",
		}),
		testcontainers.WithWaitStrategyAndDeadline(3*time.Minute, wait.ForHTTP("/_cluster/health?wait_for_status=yellow").WithPort("9200/tcp").WithStartupTimeout(3*time.Minute)))
	if err != nil {
		return "", err
	}
	return container.PortEndpoint(ctx, "9200/tcp", "http")
})

// Need skips a test that lacks something, except in CI, where it fails.
func Need(tb testing.TB, what string, err error) {
	tb.Helper()
	if err != nil && os.Getenv("CI") != "" {
		tb.Fatalf("CI needs %s: %v", what, err)
	} else if err != nil {
		tb.Skipf("this needs %s: %v", what, err)
	}
}

// URL is a real cluster's: RECS_TEST_URL, else Elasticsearch in Docker, else the local node.
func URL(tb testing.TB) string {
	tb.Helper()
	if testing.Short() {
		tb.Skip("-short runs no test that needs a cluster")
	}
	url, err := clusterURL()
	require.NoError(tb, err, "the tests need a cluster; `go test -short` runs those that do not")
	return url
}

// ElasticURL is a cluster that has transforms and enrich. The stand-in is nil if it is a real Elasticsearch.
func ElasticURL(tb testing.TB, url string) (string, *standin.Server) {
	tb.Helper()
	server, err := At(tb, url, "").Server(tb.Context())
	require.NoError(tb, err)
	if server.Elasticsearch {
		return url, nil
	}
	front := standin.New(url)
	tb.Cleanup(front.Close)
	return front.URL, front
}

// Site lets a test reach a shop's indices past its repositories.
type Site struct {
	*cluster.Client
	storage.Names
}

// Shop is its repositories.
func (s Site) Shop() *storage.Shop {
	return storage.NewShop(s.Client, s.Prefix)
}

// At is the shop under a prefix.
func At(tb testing.TB, url, prefix string) Site {
	tb.Helper()
	client, err := cluster.New(cluster.Config{URLs: strings.Split(url, ",")})
	require.NoError(tb, err)
	return Site{Client: client, Names: storage.Names{Prefix: prefix}}
}

// Scratch is a shop under a new prefix, which is torn down after the test.
func Scratch(tb testing.TB, url string) Site {
	tb.Helper()
	s := At(tb, url, "t"+strings.ToLower(rand.Text()[:8]))
	tb.Cleanup(func() {
		resources, err := install.Removable(context.Background(), s.Shop())
		require.NoError(tb, err)
		require.NoError(tb, install.Teardown(context.Background(), s.Shop(), resources))
	})
	return s
}

// Root is a path within the checkout.
func Root(parts ...string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(file), "..", ".."}, parts...)...)
}

// Shared is a path in the folder of public data, cases and reference tools, which is no part of the
// project. It lies beside the checkout, or at RECS_SHARED, in which case it must exist.
func Shared(tb testing.TB, name string) string {
	tb.Helper()
	path := filepath.Join(cmp.Or(os.Getenv("RECS_SHARED"), Root("..", "shared")), name)
	if _, err := os.Stat(path); err != nil && os.Getenv("RECS_SHARED") == "" {
		tb.Skipf("this needs %s", path)
	} else {
		require.NoError(tb, err)
	}
	return path
}
