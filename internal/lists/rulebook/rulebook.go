// Package rulebook lists, adds and removes a shop's rules, for every front door.
package rulebook

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"recs/internal/base/period"
	"recs/internal/lists/rules"
	"recs/internal/storage"
)

// Draft is a rule as it is asked for.
type Draft struct {
	Kind    string `json:"kind" doc:"pin, hide or block"`
	Product string `json:"product"`
	For     string `json:"for,omitempty" doc:"The product whose list is meant. A pin without it is for every list"`
	From    string `json:"from,omitempty" doc:"A date or a time; UTC unless it names a zone"`
	Until   string `json:"until,omitempty" doc:"Not included"`
	Note    string `json:"note,omitempty"`
}

// rule reads the dates in a zone.
func (d Draft) rule(zone *time.Location, now time.Time) (rules.Rule, error) {
	rule := rules.Rule{
		ID:      rules.NewID(),
		Kind:    strings.ToLower(d.Kind),
		Product: strings.TrimSpace(d.Product),
		For:     strings.TrimSpace(d.For),
		Note:    d.Note,
		AddedAt: now.UTC().Truncate(time.Second),
	}
	if rule.Kind == rules.Pin && rule.For == "" {
		rule.For = rules.EveryList
	}
	var err error
	rule.From, err = parseDate("start", d.From, zone)
	if err != nil {
		return rule, err
	}
	rule.Until, err = parseDate("end", d.Until, zone)
	if err != nil {
		return rule, err
	}
	return rule, rule.Check(now)
}

func parseDate(which, text string, zone *time.Location) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	date, ok := period.Date(text, zone)
	if !ok {
		return date, fmt.Errorf("%w: its %s is a date such as 2026-11-27 or 2026-11-27T09:00, and not %.40q",
			rules.ErrInvalid, which, text)
	}
	return date.UTC(), nil
}

// Products knows which products there are.
type Products interface {
	CheckKnown(ctx context.Context, id string) error
}

// Check gives the rule that Add would store, and refuses one that names a product that the shop does not have.
func Check(ctx context.Context, products Products, draft Draft, zone *time.Location) (rules.Rule, error) {
	rule, err := draft.rule(zone, time.Now())
	if err != nil {
		return rule, err
	}
	named := []string{rule.Product}
	if rule.For != "" && rule.For != rules.EveryList {
		named = append(named, rule.For)
	}
	for _, id := range named {
		if err := products.CheckKnown(ctx, id); err != nil {
			return rule, err
		}
	}
	return rule, nil
}

// Add stores a rule that passes Check.
func Add(
	ctx context.Context, shop *storage.Shop, products Products, draft Draft, zone *time.Location,
) (rules.Rule, error) {
	rule, err := Check(ctx, products, draft, zone)
	if err != nil {
		return rule, err
	}
	book, err := shop.Rules.Update(ctx, func(book *rules.Book) { book.Add(rule) })
	if err == nil && !book.Has(rule.ID) {
		return rule, fmt.Errorf("%w: there may be %d rules; remove some first", rules.ErrInvalid, rules.MaxRules)
	}
	return rule, err
}

// Remove moves a rule into the history, and returns it.
func Remove(ctx context.Context, shop *storage.Shop, id string) (rules.Rule, error) {
	book, err := shop.Rules.Load(ctx)
	if err != nil {
		return rules.Rule{}, err
	}
	place := slices.IndexFunc(book.Rules, func(rule rules.Rule) bool { return rule.ID == id })
	if place < 0 {
		return rules.Rule{}, fmt.Errorf("%w with the id %.40q; `recs rules list` shows their ids", rules.ErrUnknown, id)
	}
	removed := book.Rules[place]
	removed.RemovedAt = time.Now().UTC().Truncate(time.Second)
	_, err = shop.Rules.Update(ctx, func(book *rules.Book) { book.Remove(id, removed.RemovedAt) })
	return removed, err
}

// Listing is all of a shop's rules.
type Listing struct {
	// Rules are oldest first, whether or not they apply now.
	Rules []rules.Rule `json:"rules"`
	// FromSettings are the pins and the hidden products that a sync was given. They have no ids.
	FromSettings []rules.Rule `json:"from_settings"`
	// History is the rules that were removed, the latest first.
	History []rules.Rule `json:"history"`
}

// List reads them.
func List(ctx context.Context, shop *storage.Shop) (Listing, error) {
	if err := shop.CheckInstalled(ctx); err != nil {
		return Listing{}, err
	}
	book, err := shop.Rules.Load(ctx)
	if err != nil {
		return Listing{}, err
	}
	kept, err := shop.Settings.Load(ctx)
	listing := Listing{Rules: book.Rules, History: book.History, FromSettings: kept.PinRules()}
	for _, id := range kept.Hide {
		listing.FromSettings = append(listing.FromSettings, rules.Rule{Kind: rules.Hide, Product: id})
	}
	return listing, err
}
