// Package bench_test times the built binary beside what people do without it. Run it with `make bench`.
//
// The files named harness_* hold what the benchmarks share: a rig, the programs that it runs, and its results.
package bench_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/ops/sample"
	"recs/internal/testkit"
)

const adminToken = "bench"

// rig is a scratch prefix and a generated shop with a fresh seed.
type rig struct {
	testkit.Site
	b    *testing.B
	shop sample.Shop
	// url is the cluster's.
	url string
	dir string
}

func newRig(b *testing.B) *rig {
	b.Helper()
	url := testkit.URL(b)
	shop := sample.Shop{Seed: rand.Uint64(), Products: 50_000, End: time.Now(), Days: 90, LongIDs: true}
	b.Log("seed", shop.Seed)
	return &rig{Site: testkit.Scratch(b, url), b: b, shop: shop, url: url, dir: b.TempDir()}
}

// generate writes a file in the rig's folder, and returns its path.
func (r *rig) generate(name string, write func(io.Writer)) string {
	path := filepath.Join(r.dir, name)
	require.NoError(r.b, sample.WriteFile(path, write))
	return path
}

func (r *rig) products() string {
	return r.generate("products.csv", r.shop.WriteProducts)
}

func (r *rig) orders(first, count int) string {
	name := fmt.Sprintf("orders-%d.csv", first)
	return r.generate(name, func(out io.Writer) { r.shop.WriteOrders(out, first, count) })
}

func (r *rig) events(count int) string {
	return r.generate("events.jsonl", func(out io.Writer) { r.shop.WriteEvents(out, count) })
}

func (r *rig) linesOf(path string) []string {
	content, err := os.ReadFile(path)
	require.NoError(r.b, err)
	return strings.Split(strings.TrimSpace(string(content)), "\n")
}

// fetch sends a request that must succeed. One that does not go to the cluster has the admin's token.
func (r *rig) fetch(method, url, body string) gjson.Result {
	request, err := http.NewRequestWithContext(r.b.Context(), method, url, strings.NewReader(body))
	require.NoError(r.b, err)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept-Encoding", "identity")
	if !strings.HasPrefix(url, r.url) {
		request.Header.Set("Authorization", "Bearer "+adminToken)
	}
	response, err := http.DefaultClient.Do(request)
	require.NoError(r.b, err)
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	require.NoError(r.b, err)
	require.Less(r.b, response.StatusCode, http.StatusMultipleChoices, "%s: %.500s", url, reply)
	return gjson.ParseBytes(reply)
}

// askCluster is fetch for a path that begins with an index's name.
func (r *rig) askCluster(method, path, body string) gjson.Result {
	return r.fetch(method, r.url+"/"+path, body)
}
