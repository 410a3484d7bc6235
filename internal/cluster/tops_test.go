package cluster_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/cluster"
)

// terms is the answer to a terms aggregation, whose shards may have hidden up to slack of any value.
func terms(slack, buckets string) string {
	return `{"doc_count_error_upper_bound":` + slack + `,"buckets":[` + buckets + `]}`
}

func bucket(key, count, hidden string) string {
	return `{"key":"` + key + `","doc_count":` + count + `,"doc_count_error_upper_bound":` + hidden + `}`
}

var settled = terms("0", bucket("b", "10", "0")+","+bucket("a", "9", "0"))

func TestTopTermsAsksAgainWhileInDoubt(t *testing.T) {
	leader := bucket("a", "9", "0") + ","
	for _, c := range []struct {
		name, first string
		sampled     bool
		want        string
	}{
		{name: "nothing is hidden", first: terms("0", leader+bucket("b", "7", "0")), want: "a"},
		{name: "too little is hidden", first: terms("1", leader+bucket("b", "7", "1")), want: "a"},
		{name: "a runner-up may lead", first: terms("4", leader+bucket("b", "7", "4")), want: "b"},
		{name: "an unseen value may tie", first: terms("2", leader+bucket("b", "7", "0")), want: "b"},
		{name: "no runner-up bounds the rest", first: terms("1", bucket("a", "9", "0")), want: "b"},
		{name: "the leader's count is short", first: terms("1", bucket("a", "9", "1")+`,{"key":"b"}`), want: "b"},
		{name: "within the sample's error", first: terms("5", bucket("a", "100", "5")), sampled: true, want: "a"},
		{name: "past the sample's error", first: terms("6", bucket("a", "100", "6")), sampled: true, want: "b"},
	} {
		client, _ := replying(t,
			ok(`{"aggregations":{"top0":`+c.first+`}}`),
			ok(`{"aggregations":{"top0":`+settled+`}}`))
		over := cluster.Over{Index: "i", Sampled: c.sampled}
		buckets, _, err := client.TopTerms(t.Context(), over, cluster.Top{Field: "f", Limit: 1})
		require.NoError(t, err)
		require.Len(t, buckets, 1)
		assert.Equal(t, c.want, buckets[0].Key, c.name)
	}
}

func TestOnlyTopsInDoubtAreAskedAgainUnlessAllShareASample(t *testing.T) {
	doubtful := terms("9", bucket("a", "9", "9"))
	for sampled, wantAskedAgain := range map[bool]bool{false: false, true: true} {
		client, s := replying(t,
			ok(`{"aggregations":{"top0":`+settled+`,"top1":`+doubtful+`}}`),
			ok(`{"aggregations":{"top1":`+settled+`}}`))
		top := cluster.Top{Field: "f", Limit: 1}
		_, total, err := client.Tops(t.Context(), cluster.Over{Index: "i", Sampled: sampled}, top, top)
		require.NoError(t, err)
		assert.EqualValues(t, 19, total)

		require.Len(t, s.requests(), 2)
		first, second := s.requests()[0].body, s.requests()[1].body
		assert.Equal(t, wantAskedAgain, gjson.Get(second, "aggs.top0").Exists())
		const depth = "aggs.top1.terms.shard_size"
		assert.Greater(t, gjson.Get(second, depth).Int(), gjson.Get(first, depth).Int())
	}
}

func TestDoubtWithinAValueIsDoubtOfTheWhole(t *testing.T) {
	within := func(inner string) reply {
		top := terms("0", `{"key":"x","doc_count":19,"within":`+inner+`}`)
		return ok(`{"aggregations":{"sample":{"doc_count":40,"top0":` + top + `}}}`)
	}
	client, _ := replying(t, within(terms("9", bucket("a", "9", "9"))), within(settled))
	over := cluster.Over{Index: "i", Sampled: true, Sampler: &cluster.RandomSampler{Probability: 0.5}}
	top := cluster.Top{Field: "f", Limit: 1, Within: &cluster.Top{Field: "g", Limit: 1}}
	buckets, total, err := client.TopTerms(t.Context(), over, top)
	require.NoError(t, err)
	assert.EqualValues(t, 40, total)
	assert.Equal(t, "b", buckets[0].Within[0].Key)
}
