package server

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOptionsThatWouldOpenTheShopAreRefused(t *testing.T) {
	const (
		loopback   = "127.0.0.1:8080"
		everywhere = ":8080"
	)
	assert.NoError(t, Options{Listen: loopback, AdminToken: "a"}.check())
	assert.NoError(t, Options{Listen: everywhere, AdminToken: "a", StorefrontKey: "b", IngestKey: "c"}.check())

	for _, c := range []struct {
		options Options
		want    string
	}{
		{options: Options{Listen: "8080"}, want: "must be HOST:PORT"},
		{options: Options{Listen: everywhere}, want: "the storefront needs a key"},
		{options: Options{Listen: loopback, StorefrontKey: "a", AdminToken: "a"}, want: "key is public"},
		{options: Options{Listen: loopback, StorefrontKey: "a", SigningSecret: "a"}, want: "key is public"},
		{options: Options{Listen: loopback, IngestKey: "a", StorefrontKey: "a"}, want: "ingest key must differ"},
		{options: Options{Listen: loopback, IngestKey: "a", AdminToken: "a"}, want: "ingest key must differ"},
		{options: Options{Listen: loopback, ViewerToken: "a", AdminToken: "a"}, want: "viewer token must differ"},
		{options: Options{Listen: loopback, ViewerToken: "a", StorefrontKey: "a"}, want: "viewer token must differ"},
		{options: Options{Listen: loopback, ViewerToken: "a", IngestKey: "a"}, want: "viewer token must differ"},
		{options: Options{Listen: loopback, ViewerToken: "a", SigningSecret: "a"}, want: "viewer token must differ"},
	} {
		assert.ErrorContains(t, c.options.check(), c.want, "%+v", c.options)
	}
}
