package syncer

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"recs/internal/lists/assortment"
	"recs/internal/storage"
	"recs/internal/storage/install"
)

// outcome is all that the stages up to publishing returned.
type outcome struct {
	given     inputs
	choice    engineChoice
	grouped   grouped
	ranked    ranked
	published published
}

// commit stores the assortment and the settings, and then moves the checkpoint past all that led to them.
// Settings are kept only now, so that those that were refused are not.
func (r run) commit(ctx context.Context, o outcome) error {
	findings := r.journal.checkpoint.Findings
	productsChanged := false
	if o.given.catalogChanged || o.grouped.changed || len(o.ranked.drafts) > 0 {
		var err error
		productsChanged, err = r.saveProducts(ctx, o.given.products)
		if err != nil {
			return err
		}
		findings = o.ranked.offer.Findings()
		announceCharges(ctx, r.journal.checkpoint.Findings.Charges, findings.Charges)
	}
	if err := install.KeepSettings(ctx, r.shop, r.installed, o.given.kept, o.given.choices.Settings); err != nil {
		return err
	}

	r.journal.note(func(c *storage.Checkpoint) {
		c.Engine = o.choice.name
		c.Why = o.choice.why
		c.Sources = o.sources()
		c.Credits = o.grouped.credits
		c.Grouping = o.grouped.grouping
		maps.Copy(c.Published, o.published.publications)
		c.PatchPending = c.PatchPending || o.given.catalogChanged
		c.Findings = findings
		c.Oversize = o.grouped.oversize
		c.SyncedAt = r.now
		c.CommitPending = false
	})
	if !productsChanged && !o.published.changed && !o.given.interrupted {
		return nil
	}
	// Readers need not wait for the products to be patched.
	return r.journal.writeAhead(ctx, func(c *storage.Checkpoint) { c.ChangedAt = r.now })
}

func (r run) saveProducts(ctx context.Context, products *assortment.Assortment) (changed bool, err error) {
	if !r.journal.checkpoint.CommitPending {
		if err := r.journal.writeAhead(ctx, func(c *storage.Checkpoint) { c.CommitPending = true }); err != nil {
			return false, err
		}
	}
	products.Prune()
	return r.shop.Assortment.Save(ctx, products, r.options.Full)
}

func (o outcome) sources() storage.Sources {
	sources := o.given.sources
	sources.Lines = o.grouped.lines
	if o.given.choices.Settings.WindowDays > 0 {
		sources.InWindow = o.ranked.counted
	}
	return sources
}

func announceCharges(ctx context.Context, known, found []string) {
	fresh := slices.DeleteFunc(slices.Clone(found), func(id string) bool { return slices.Contains(known, id) })
	if len(fresh) > 0 {
		zerolog.Ctx(ctx).Info().Msgf("left out of the lists as charges: %s", strings.Join(fresh, ", "))
	}
}
