package facet

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/testkit"
)

func TestIntervalsHoldTheTruth(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, share := range []float64{0.003, 0.05, 0.5, 0.97} {
		const total, sample, trials = 1_000_000, 3000, 2000
		held := 0
		for range trials {
			found := 0.0
			for range sample {
				if random.Float64() < share {
					found++
				}
			}
			count, low, high := estimate(found, sample, total)
			require.True(t, low <= count && count <= high)
			require.Zero(t, count%10, "no more digits than the sample supports")
			if float64(low) <= share*total && share*total <= float64(high) {
				held++
			}
		}
		assert.InDelta(t, 0.975, float64(held)/trials, 0.024, share)
	}
}

func TestCountsOfRandomSamplerAreNotScaledTwice(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); gjson.GetBytes(body, "aggs").Exists() {
			assert.InDelta(t, 0.01, gjson.GetBytes(body, "aggs.sample.random_sampler.probability").Num, 1e-9)
		}
		fmt.Fprint(w, `{"version":{"number":"8.19.0"},"fields":{"city":{"keyword":{"aggregatable":true}}},"hits":{"total":{"value":1000000}},
			"aggregations":{"sample":{"doc_count":10000,"top0":{"buckets":[{"key":"x","doc_count":250000}]}}}}`)
	}))
	defer server.Close()
	result, err := Run(t.Context(), testkit.At(t, server.URL, "p").Shop(), Request{Index: "other", Fields: []string{"city"}, Sample: 10_000, Limit: 1})
	require.NoError(t, err)
	assert.Equal(t, Value{Key: "x", Name: "x", Count: 250_000, Low: 240_000, High: 260_000, Within: []Value{}}, result.Facets["city"][0])
}
