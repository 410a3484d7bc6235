package server

import (
	"context"
	"net/http"
	"time"

	"recs/internal/lists/recommend"
	"recs/internal/lists/rulebook"
	"recs/internal/lists/rules"
)

type previewParameters struct {
	Products []string `query:"product,explode" doc:"The list's product; repeat it for a cart"`
	List     string   `query:"list"`
	Query    string   `query:"query"`
	Customer string   `query:"customer" doc:"For the admin alone"`
	Fields   string   `query:"fields"`
	Limit    int      `query:"limit" default:"10"`

	RuleKind    string `query:"rule_kind" doc:"pin, hide or block"`
	RuleProduct string `query:"rule_product"`
	RuleFor     string `query:"rule_for"`
	RuleFrom    string `query:"rule_from"`
	RuleUntil   string `query:"rule_until"`
}

func (p *previewParameters) request() recommend.Request {
	return recommend.Request{
		Products: p.Products,
		List:     p.List,
		Query:    p.Query,
		Customer: p.Customer,
		Fields:   []string{p.Fields},
		Limit:    p.Limit,
		Explain:  true,
	}
}

func (p *previewParameters) draft() rulebook.Draft {
	return rulebook.Draft{
		Kind:    p.RuleKind,
		Product: p.RuleProduct,
		For:     p.RuleFor,
		From:    p.RuleFrom,
		Until:   p.RuleUntil,
	}
}

// Preview is a list as it would be with one more rule.
type Preview struct {
	Recommendations []recommend.Item `json:"recommendations"`
	Why             string           `json:"why,omitempty"`
	// Without is the list at the same time without that rule.
	Without []recommend.Item `json:"without"`
}

func (h ruleHandlers) addPreviewRoute(r *router) {
	addJSON(r, staff, route{
		method:  http.MethodGet,
		path:    "/v1/rules/preview",
		id:      "preview-rule",
		summary: "A list as it would be with one more rule, which is not stored",
		description: "A rule that begins later is shown among those that apply then. " +
			"With no rule, the list follows the stored ones without delay.",
	}, h.preview)
}

func (h ruleHandlers) preview(ctx context.Context, in *previewParameters) (Preview, error) {
	if in.Customer != "" && !askedByAdmin(ctx) {
		return Preview{}, refuseViewer("a customer's list")
	}
	recommender, err := h.lists.Recommender(ctx)
	if err != nil {
		return Preview{}, err
	}
	at := time.Now()
	var added []rules.Rule
	if in.draft() != (rulebook.Draft{}) {
		rule, err := rulebook.Check(ctx, recommender, in.draft(), time.UTC)
		if err != nil {
			return Preview{}, asInvalidRule(err)
		}
		added = append(added, rule)
		if rule.From.After(at) {
			at = rule.From
		}
	}
	listing, err := h.book.ListRules(ctx)
	if err != nil {
		return Preview{}, err
	}
	book := rules.Book{Rules: listing.Rules}
	active := book.Active(at)
	without, err := recommender.WithRules(active).Recommend(ctx, in.request())
	if err != nil {
		return Preview{}, err
	}
	with, err := recommender.WithRules(append(active, added...)).Recommend(ctx, in.request())
	if err != nil {
		return Preview{}, err
	}
	return Preview{Recommendations: with.Recommendations, Why: with.Why, Without: without.Recommendations}, nil
}
