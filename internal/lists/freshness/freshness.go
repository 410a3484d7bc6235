// Package freshness tells whether anything that lists are made from has changed since the last sync.
// The sync, the scheduler and `status` all go by its answer.
package freshness

import (
	"context"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/zeebo/xxh3"

	"recs/internal/lists/rules"
	"recs/internal/lists/settings"
	"recs/internal/storage"
)

// Digest tells values apart by their JSON.
func Digest(values ...any) string {
	hasher := xxh3.New()
	// A hasher takes all that it is given, and the values are plain data.
	_ = json.MarshalWrite(hasher, values, json.Deterministic(true))
	return strconv.FormatUint(hasher.Sum64(), 36)
}

// Choices are what a shop has said about its lists.
type Choices struct {
	Settings settings.Settings
	// Rules are those of the book that apply now.
	Rules []rules.Rule
}

// ReadChoices reads those that are kept.
func ReadChoices(ctx context.Context, shop *storage.Shop, now time.Time) (Choices, error) {
	kept, err := shop.Settings.Load(ctx)
	if err != nil {
		return Choices{}, err
	}
	book, err := shop.Rules.Load(ctx)
	return Choices{Settings: kept, Rules: book.Active(now)}, err
}

// Probe reads the sources of one shop's lists, as of their last refresh.
type Probe struct {
	Shop *storage.Shop
	// These spare the cluster a look at a source, which is then taken to be as it was.
	SkipLines, SkipCatalog, SkipWindow bool
}

// Check goes by the settings and the rules that are kept.
func (p Probe) Check(ctx context.Context, checkpoint *storage.Checkpoint) (Staleness, error) {
	now := time.Now()
	choices, err := ReadChoices(ctx, p.Shop, now)
	if err != nil {
		return Staleness{}, err
	}
	sources, err := p.Read(ctx, choices, now, checkpoint.Sources)
	if err != nil {
		return Staleness{}, err
	}
	return Compare(checkpoint, sources), nil
}

// Read gives the sources as they are at a time. last is what the checkpoint has.
func (p Probe) Read(
	ctx context.Context, choices Choices, now time.Time, last storage.Sources,
) (storage.Sources, error) {
	sources := last
	sources.Settings = Digest(choices.Settings)
	sources.Rules = Digest(choices.Rules)

	var err error
	if !p.SkipLines {
		sources.Lines, _, err = p.Shop.OrderLines.Totals(ctx, storage.StampedLines())
		if err != nil {
			return sources, err
		}
	}
	if !p.SkipCatalog {
		sources.Catalog, err = p.Shop.Catalog(choices.Settings.Products).Version(ctx)
		if err != nil {
			return sources, err
		}
	}
	if !p.SkipWindow && choices.Settings.WindowDays > 0 {
		sources.InWindow, err = p.Shop.Orders.Count(ctx, storage.CountedOrders(choices.Settings.Options, now))
	}
	return sources, err
}

// Staleness says which sources have changed.
type Staleness struct {
	Lines, Catalog, Settings, Rules bool
	// Window says that orders have grown too old to count.
	Window bool
}

// Compare sets the sources as they are against a checkpoint.
func Compare(checkpoint *storage.Checkpoint, now storage.Sources) Staleness {
	last := checkpoint.Sources
	if checkpoint.SyncedAt.IsZero() {
		return Staleness{Lines: now.Lines.Count > 0, Catalog: now.Catalog.Target.Count > 0}
	}
	stale := Staleness{
		Lines:    !now.Lines.Equal(last.Lines) || !now.Lines.Equal(checkpoint.Credits.Lines),
		Catalog:  !now.Catalog.Equal(last.Catalog),
		Settings: now.Settings != last.Settings,
		Rules:    now.Rules != last.Rules,
	}
	stale.Window = now.InWindow != last.InWindow && !stale.Lines && !stale.Settings
	return stale
}

// Any reports whether a sync has something to take in.
func (s Staleness) Any() bool {
	return s != Staleness{}
}

// Sources names those that have changed.
func (s Staleness) Sources() []string {
	var names []string
	name := func(changed bool, source string) {
		if changed {
			names = append(names, source)
		}
	}
	name(s.Lines, "orders")
	name(s.Catalog, "catalogue")
	name(s.Settings, "settings")
	name(s.Rules, "rules")
	name(s.Window, "window")
	return names
}
