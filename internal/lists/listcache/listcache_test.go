package listcache

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/cluster"
	"recs/internal/lists/assortment"
	"recs/internal/lists/recommend"
	"recs/internal/lists/rules"
	"recs/internal/lists/settings"
	"recs/internal/storage"
)

func unconnected() *Cache {
	c := New(storage.NewShop(new(cluster.Client), "shop"), 1<<20)
	offer := assortment.New().Offer(assortment.Choices{})
	c.current.Store(&View{Recommender: recommend.New(c, offer, settings.Defaults())})
	return c
}

// isBuilt reports whether a reply had to be made anew.
func isBuilt(t *testing.T, c *Cache, meanwhile func()) (built bool) {
	_, err := c.Reply("product=A", func() ([]byte, error) {
		built = true
		meanwhile()
		return []byte("list"), nil
	})
	require.NoError(t, err)
	return built
}

func TestAReplyIsKeptUntilARuleBeginsOrEnds(t *testing.T) {
	c := unconnected()
	f := follower{cache: c}
	nothing := func() {}
	assert.True(t, isBuilt(t, c, nothing))

	f.book.Add(rules.Rule{ID: "later", Kind: rules.Hide, Product: "B", From: time.Now().Add(time.Hour)})
	f.applyRules()
	assert.False(t, isBuilt(t, c, nothing))

	f.book.Add(rules.Rule{ID: "now", Kind: rules.Hide, Product: "B"})
	f.applyRules()
	assert.True(t, isBuilt(t, c, nothing))
	assert.False(t, c.current.Load().Recommender.RulesAllow("A", "B"))
}

func TestAReplyFromOutdatedValuesIsNotKept(t *testing.T) {
	c := unconnected()
	isBuilt(t, c, func() { c.products.failures.Add(1) })
	assert.True(t, isBuilt(t, c, func() {}))
}
