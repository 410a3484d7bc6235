package testkit

import (
	"cmp"
	"context"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/testcontainers/testcontainers-go"
	"github.com/testcontainers/testcontainers-go/wait"

	"recs/internal/ops/localnode"
	"recs/internal/testkit/standin"
)

// URL is a real cluster's: RECS_TEST_URL, else Elasticsearch in Docker, else the local node.
func URL(tb testing.TB) string {
	tb.Helper()
	if testing.Short() {
		tb.Skip("-short runs no test that needs a cluster")
	}
	url, err := sharedCluster()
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

var sharedCluster = sync.OnceValues(func() (string, error) {
	ctx := context.Background()
	if url := os.Getenv("RECS_TEST_URL"); url != "" {
		return url, nil
	}
	if localnode.DockerAnswers(ctx) {
		return startContainer(ctx)
	}
	return localnode.Default(os.Getenv).Up(ctx)
})

// startContainer gives the packages of one `go test` the same container, which testcontainers removes afterwards.
func startContainer(ctx context.Context) (string, error) {
	const (
		port       = "9200/tcp"
		startLimit = 3 * time.Minute
	)
	image := cmp.Or(os.Getenv("RECS_TEST_IMAGE"), localnode.ElasticsearchImage)
	name := "recs-test-" + strings.NewReplacer(":", "-", "/", "-").Replace(image)
	healthy := wait.ForHTTP("/_cluster/health?wait_for_status=yellow").WithPort(port).WithStartupTimeout(startLimit)
	container, err := testcontainers.Run(ctx, image,
		testcontainers.WithReuseByName(name),
		testcontainers.WithExposedPorts(port),
		testcontainers.WithEnv(map[string]string{
			"discovery.type":         "single-node",
			"xpack.security.enabled": "false",
			"ES_JAVA_OPTS":           "-Xms1g -Xmx1g",
			"cluster.routing.allocation.disk.threshold_enabled": "false",
		}),
		testcontainers.WithWaitStrategyAndDeadline(startLimit, healthy),
	)
	if err != nil {
		return "", err
	}
	return container.PortEndpoint(ctx, port, "http")
}
