// Package rules is what a merchandiser says of lists: pin a product, hide it, or block it from one list.
// It does no I/O.
package rules

import (
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// The kinds of rule.
const (
	Pin   = "pin"
	Hide  = "hide"
	Block = "block"
)

// EveryList is the For of a pin that applies to all products.
const EveryList = "*"

// The limits keep the rules one small document.
const (
	MaxRules     = 1000
	MaxNoteBytes = 200
	keptHistory  = 500
)

// The failures that are the caller's.
var (
	ErrInvalid = errors.New("bad rule")
	ErrUnknown = errors.New("there is no rule")
)

// Rule is one of them.
type Rule struct {
	ID      string `json:"id"`
	Kind    string `json:"kind"`
	Product string `json:"product"`
	// For is the product whose list is meant. A rule that hides has none.
	For string `json:"for,omitempty"`
	// From and Until bound the time in which it applies. Until is not included, and a zero end is open.
	From  time.Time `json:"from,omitzero"`
	Until time.Time `json:"until,omitzero"`
	Note  string    `json:"note,omitempty"`

	AddedAt   time.Time `json:"added_at,omitzero"`
	RemovedAt time.Time `json:"removed_at,omitzero"`
}

// Check says what is wrong with a new rule.
func (r Rule) Check(now time.Time) error {
	problem := r.problem(now)
	if problem == "" {
		return nil
	}
	return fmt.Errorf("%w: %s", ErrInvalid, problem)
}

func (r Rule) problem(now time.Time) string {
	switch {
	case r.Kind != Pin && r.Kind != Hide && r.Kind != Block:
		return fmt.Sprintf("its kind is pin, hide or block, and not %.40q", r.Kind)
	case r.Product == "":
		return "it needs a product"
	case r.Kind == Hide && r.For != "":
		return "hiding applies to every list; to keep a product out of one list, block it"
	case r.Kind == Block && (r.For == "" || r.For == EveryList):
		return "a block is for one product's list; to keep a product out of all, hide it"
	case r.For == r.Product:
		return "a product is never in its own list"
	case !r.Until.IsZero() && (!r.Until.After(r.From) || !r.Until.After(now)):
		return "it would never apply: its end, which is not included, must be after its start and after now"
	case len(r.Note) > MaxNoteBytes:
		return fmt.Sprintf("its note may have %d bytes", MaxNoteBytes)
	}
	return ""
}

// AppliesAt reports whether a time is within the rule's dates.
func (r Rule) AppliesAt(now time.Time) bool {
	return !now.Before(r.From) && (r.Until.IsZero() || now.Before(r.Until))
}

// NewID draws a rule's id.
func NewID() string {
	return strings.ToLower(rand.Text()[:8])
}

// Book is a shop's rules, but for those of its settings.
type Book struct {
	// Rules are oldest first.
	Rules []Rule `json:"rules"`
	// History is the rules that were removed, the latest first.
	History []Rule `json:"history"`
}

func (b *Book) find(id string) int {
	return slices.IndexFunc(b.Rules, func(r Rule) bool { return r.ID == id })
}

// Has reports whether a rule is in the book, and not removed.
func (b *Book) Has(id string) bool {
	return b.find(id) >= 0
}

// Add does nothing if the rule is there already, or if the book is full.
func (b *Book) Add(rule Rule) {
	if !b.Has(rule.ID) && len(b.Rules) < MaxRules {
		b.Rules = append(b.Rules, rule)
	}
}

// Remove moves a rule into the history, if it is there.
func (b *Book) Remove(id string, now time.Time) {
	place := b.find(id)
	if place < 0 {
		return
	}
	removed := b.Rules[place]
	removed.RemovedAt = now
	b.Rules = slices.Delete(b.Rules, place, place+1)
	b.History = append([]Rule{removed}, b.History[:min(len(b.History), keptHistory-1)]...)
}

// Active are the rules that apply at a time.
func (b *Book) Active(now time.Time) []Rule {
	var active []Rule
	for _, rule := range b.Rules {
		if rule.AppliesAt(now) {
			active = append(active, rule)
		}
	}
	return active
}
