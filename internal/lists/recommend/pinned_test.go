package recommend_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"recs/internal/lists/catalog"
	"recs/internal/lists/recommend"
	"recs/internal/lists/rules"
	"recs/internal/lists/settings"
)

func TestAProductThatIsNewSinceTheSyncCanBePinned(t *testing.T) {
	r, memory := teaShop()
	pins := []rules.Rule{{Kind: rules.Pin, Product: "LAUNCH", For: "MUG"}}
	assert.Equal(t, "TEA TEE/TEE-M", ids(ask(t, r.WithRules(pins), partnersOnly, "MUG")))

	memory.Catalog["LAUNCH"] = catalog.Product{ID: "LAUNCH"}
	assert.Equal(t, "LAUNCH TEA TEE/TEE-M", ids(ask(t, r.WithRules(pins), partnersOnly, "MUG")))

	withoutCatalog := recommend.New(recommend.Memory{Tables: memory.Tables}, r.Offer(), settings.Defaults())
	assert.Equal(t, "TEA TEE/TEE-M", ids(ask(t, withoutCatalog.WithRules(pins), partnersOnly, "MUG")))
}
