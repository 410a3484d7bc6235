package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"recs/internal/lists/recommend"
	"recs/internal/lists/rulebook"
	"recs/internal/lists/rules"
)

type ruleBook interface {
	ListRules(ctx context.Context) (rulebook.Listing, error)
	AddRule(ctx context.Context, known rulebook.Products, draft rulebook.Draft) (rules.Rule, error)
	RemoveRule(ctx context.Context, id string) (rules.Rule, error)
}

// ruleHandlers let a merchandiser pin, hide and block products.
type ruleHandlers struct {
	lists listSource
	book  ruleBook
}

func (h ruleHandlers) addRoutes(r *router) {
	addJSON(r, staff, route{
		method:  http.MethodGet,
		path:    "/v1/rules",
		id:      "rules",
		summary: "The rules, and those that were removed",
	}, h.list)
	addJSON(r, adminOnly, route{
		method:  http.MethodPost,
		path:    "/v1/rules",
		id:      "add-rule",
		summary: "Pin, hide or block a product",
		status:  http.StatusCreated,
	}, h.add)
	addJSON(r, adminOnly, route{
		method:  http.MethodDelete,
		path:    "/v1/rules/{id}",
		id:      "remove-rule",
		summary: "Move a rule into the history",
	}, h.remove)
	h.addPreviewRoute(r)
}

func (h ruleHandlers) list(ctx context.Context, _ *noParameters) (rulebook.Listing, error) {
	return h.book.ListRules(ctx)
}

type addRuleParameters struct {
	Body rulebook.Draft
}

func (h ruleHandlers) add(ctx context.Context, in *addRuleParameters) (rules.Rule, error) {
	recommender, err := h.lists.Recommender(ctx)
	if err != nil {
		return rules.Rule{}, err
	}
	rule, err := h.book.AddRule(ctx, recommender, in.Body)
	return rule, asInvalidRule(err)
}

// asInvalidRule says that it is the rule that is wrong where it names an unknown product, and not the address.
func asInvalidRule(err error) error {
	if errors.Is(err, recommend.ErrUnknownProduct) {
		// The cause is not wrapped: it would give a 404.
		return fmt.Errorf("%w: %s", rules.ErrInvalid, err.Error())
	}
	return err
}

type removeRuleParameters struct {
	ID string `path:"id"`
}

func (h ruleHandlers) remove(ctx context.Context, in *removeRuleParameters) (rules.Rule, error) {
	return h.book.RemoveRule(ctx, in.ID)
}
