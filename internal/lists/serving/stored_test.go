package serving_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"recs/internal/lists/assortment"
	"recs/internal/lists/recommend"
	"recs/internal/lists/rules"
	"recs/internal/lists/serving"
)

func TestOnlyTheRulesThatApplyNowShapeLists(t *testing.T) {
	stored := serving.Stored{Offer: assortment.New().Offer(assortment.Choices{})}
	stored.Book.Add(rules.Rule{ID: "1", Kind: rules.Hide, Product: "NOW"})
	stored.Book.Add(rules.Rule{ID: "2", Kind: rules.Hide, Product: "LATER", From: time.Now().Add(time.Hour)})
	stored.Book.Add(rules.Rule{ID: "3", Kind: rules.Hide, Product: "REMOVED"})
	stored.Book.Remove("3", time.Now())

	recommender := stored.Recommender(recommend.Memory{})
	assert.False(t, recommender.RulesAllow("A", "NOW"))
	assert.True(t, recommender.RulesAllow("A", "LATER"))
	assert.True(t, recommender.RulesAllow("A", "REMOVED"))
}
