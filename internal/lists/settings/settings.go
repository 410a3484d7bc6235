// Package settings holds the choices that shape a shop's lists. They are kept
// in the cluster, so that a sync typed by hand does not undo cron's.
package settings

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"recs/internal/base/advice"
	"recs/internal/lists/assortment"
	"recs/internal/lists/catalog"
	"recs/internal/lists/rank"
	"recs/internal/lists/rules"
)

// The engines.
const (
	EngineAuto      = "auto"
	EngineBuiltin   = "builtin"
	EngineTransform = "transform"
)

// Settings shape lists and say where they go.
type Settings struct {
	rank.Options
	Products catalog.Location `json:"products"`
	Engine   string           `json:"engine"`
	// NoPatch leaves stored products alone, for shops that take lists from the pipeline only.
	NoPatch bool `json:"no_patch"`
	// Fill stores short lists filled, as readers are given them.
	Fill bool     `json:"fill"`
	Hide []string `json:"hide"`
	// IncludeProducts are products although they look like charges.
	IncludeProducts []string `json:"include_products"`
	Pins            []Pin    `json:"pins"`
}

// Pin puts products at the top of one product's list, or of every list if For is "*".
type Pin struct {
	For      string   `json:"for"`
	Products []string `json:"products"`
}

// Change applies the settings that a command was given over those that are kept. Nil changes nothing.
type Change func(*Settings)

// Defaults are the settings of a new shop.
func Defaults() Settings {
	return Settings{Options: rank.Defaults(), Engine: EngineAuto}
}

// With applies a change and checks the result.
func (s Settings) With(change Change) (Settings, error) {
	if change != nil {
		s.Products.Fields = maps.Clone(s.Products.Fields)
		change(&s)
	}
	if !slices.Contains([]string{EngineAuto, EngineBuiltin, EngineTransform}, s.Engine) {
		return s, advice.Errorf("%s %q is not one of auto, builtin and transform", advice.Named("engine"), s.Engine)
	}
	for _, pin := range s.Pins {
		if pin.For == "" || len(pin.Products) == 0 {
			return s, fmt.Errorf(`each of the pins needs "for" and "products", but one is %+v`, pin)
		}
	}
	if err := s.Products.Check(); err != nil {
		return s, err
	}
	return s, s.Check()
}

// Choices are what the settings say of single products.
func (s Settings) Choices() assortment.Choices {
	return assortment.Choices{Hide: s.Hide, Exclude: s.ExcludeProducts, Include: s.IncludeProducts}
}

// PinRules are the pins as rules, which have no ids.
func (s Settings) PinRules() []rules.Rule {
	var pins []rules.Rule
	for _, pin := range s.Pins {
		for _, product := range pin.Products {
			pins = append(pins, rules.Rule{Kind: rules.Pin, Product: product, For: pin.For})
		}
	}
	return pins
}

// encoded is the settings as they are stored, where an empty list is no list.
func (s Settings) encoded() map[string]jsontext.Value {
	var fields map[string]jsontext.Value
	// Settings that passed their check hold nothing that JSON cannot.
	whole, _ := json.Marshal(s, json.Deterministic(true))
	_ = json.Unmarshal(whole, &fields)
	return fields
}

// Equal compares settings as they are stored.
func (s Settings) Equal(other Settings) bool {
	return maps.EqualFunc(s.encoded(), other.encoded(), func(a, b jsontext.Value) bool { return bytes.Equal(a, b) })
}

// Merge makes in current the changes that lead from base to changed.
// A setting that someone else has changed since base stays theirs.
func Merge(base, changed, current Settings) Settings {
	before, after, merged := base.encoded(), changed.encoded(), current.encoded()
	for name, value := range after {
		if bytes.Equal(merged[name], before[name]) {
			merged[name] = value
		}
	}
	var result Settings
	whole, _ := json.Marshal(merged)
	_ = json.Unmarshal(whole, &result)
	return result
}
