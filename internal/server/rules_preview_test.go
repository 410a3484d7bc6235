package server

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"recs/internal/lists/recommend"
	"recs/internal/lists/rules"
)

const previewOfMug = "/v1/rules/preview?product=MUG&"

func idsOfItems(items []recommend.Item) []string {
	var ids []string
	for _, item := range items {
		ids = append(ids, item.ID)
	}
	return ids
}

func TestAPreviewShowsTheListAsItWouldBeAndLeavesItAsItIs(t *testing.T) {
	api := newAPI(t, withEverySecret())
	asItIs := []string{"TEA", "POT", "MILK"}
	for rule, want := range map[string][]string{
		"":                                asItIs,
		"rule_kind=pin&rule_product=MILK": {"MILK", "TEA", "POT"},
		"rule_kind=hide&rule_product=TEA": {"POT", "MILK"},
		"rule_kind=block&rule_product=POT&rule_for=MUG": {"TEA", "MILK"},
		"rule_kind=block&rule_product=POT&rule_for=TEA": asItIs,
	} {
		preview := decode[Preview](t, api.get(previewOfMug+rule, asAdmin))
		assert.Equal(t, want, idsOfItems(preview.Recommendations), rule)
		assert.Equal(t, asItIs, idsOfItems(preview.Without), rule)

		served := decode[recommend.Response](t, api.get("/v1/recommendations?product=MUG", asAdmin))
		assert.Equal(t, asItIs, idsOfItems(served.Recommendations), rule)
	}
}

func TestARuleThatBeginsLaterIsPreviewedAmongThoseThatApplyThen(t *testing.T) {
	api := newAPI(t, withEverySecret())
	tomorrow := time.Now().AddDate(0, 0, 1)
	api.shop.rules = []rules.Rule{
		{Kind: rules.Hide, Product: "TEA", Until: tomorrow},
		{Kind: rules.Hide, Product: "POT", From: tomorrow},
	}
	start := tomorrow.AddDate(0, 0, 5).Format(time.DateOnly)
	later := previewOfMug + "rule_kind=pin&rule_product=MILK&rule_from=" + start
	assert.Equal(t, []string{"MILK", "TEA"}, idsOfItems(decode[Preview](t, api.get(later, asAdmin)).Recommendations))
}

func TestAPreviewRefusesWhatCouldNotBeStored(t *testing.T) {
	api := newAPI(t, withEverySecret())
	for _, rule := range []string{"rule_kind=hide&rule_product=SOFA", "rule_kind=block&rule_product=TEA"} {
		assert.Contains(t, requireProblem(t, http.StatusBadRequest, api.get(previewOfMug+rule, asAdmin)), "bad rule")
	}
}
