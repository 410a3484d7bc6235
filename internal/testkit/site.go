package testkit

import (
	"context"
	"crypto/rand"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"recs/internal/cluster"
	"recs/internal/storage"
	"recs/internal/storage/install"
)

// Site lets a test reach a shop's indices past its repositories. It is a client and the shop's names in one, so
// that a check reads as site.Refresh(ctx, site.Orders()).
type Site struct {
	*cluster.Client
	storage.Names
}

// Shop is its repositories.
func (s Site) Shop() *storage.Shop {
	return storage.NewShop(s.Client, s.Prefix)
}

// At is the shop under a prefix. The url may be several, with commas between them.
func At(tb testing.TB, url, prefix string) Site {
	tb.Helper()
	client, err := cluster.New(cluster.Config{URLs: strings.Split(url, ",")})
	require.NoError(tb, err)
	return Site{Client: client, Names: storage.Names{Prefix: prefix}}
}

// Scratch is a shop under a new prefix, which is torn down after the test.
func Scratch(tb testing.TB, url string) Site {
	tb.Helper()
	site := At(tb, url, "t"+strings.ToLower(rand.Text()[:8]))
	tb.Cleanup(func() {
		// The test's own context has ended by now.
		ctx := context.Background()
		resources, err := install.Removable(ctx, site.Shop())
		require.NoError(tb, err)
		require.NoError(tb, install.Teardown(ctx, site.Shop(), resources))
	})
	return site
}
