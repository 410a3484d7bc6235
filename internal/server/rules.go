package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"recs/internal/lists/recommend"
	"recs/internal/lists/rulebook"
	"recs/internal/lists/rules"
)

// NewRule is the body of a request to add a rule.
type NewRule struct {
	Body rulebook.Draft
}

// RuleParameters name a rule.
type RuleParameters struct {
	ID string `path:"id"`
}

func (s *Server) ruleRoutes(r *router) {
	add(r, route{
		method: http.MethodGet, path: "/v1/rules", access: adminOnly,
		id: "rules", summary: "The rules, and those that were removed",
	}, s.listRules)
	add(r, route{
		method: http.MethodPost, path: "/v1/rules", access: adminOnly, status: http.StatusCreated,
		id: "add-rule", summary: "Pin, hide or block a product",
	}, s.addRule)
	add(r, route{
		method: http.MethodDelete, path: "/v1/rules/{id}", access: adminOnly,
		id: "remove-rule", summary: "Move a rule into the history",
	}, s.removeRule)
}

func (s *Server) listRules(ctx context.Context, _ *struct{}) (rulebook.Listing, error) {
	return rulebook.List(ctx, s.store)
}

func (s *Server) addRule(ctx context.Context, in *NewRule) (rules.Rule, error) {
	view, err := s.lists.Current(ctx)
	if err != nil {
		return rules.Rule{}, err
	}
	rule, err := rulebook.Add(ctx, s.store, view.Recommender, in.Body, time.UTC)
	if errors.Is(err, recommend.ErrUnknownProduct) {
		// It is the rule that is wrong, and not the address.
		return rule, fmt.Errorf("%w: %s", rules.ErrInvalid, err.Error())
	}
	return rule, err
}

func (s *Server) removeRule(ctx context.Context, in *RuleParameters) (rules.Rule, error) {
	return rulebook.Remove(ctx, s.store, in.ID)
}
