package cli

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheDemoServesTheFieldsThatCardsAskFor(t *testing.T) {
	api := defaultServeOptions().server

	assert.Subset(t, api.StorefrontFields, []string{"url", "image", "price", "currency"})
	assert.Equal(t, defaultStorefrontFilters, api.StorefrontFilters)
}
