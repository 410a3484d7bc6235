package syncer

import (
	"context"
	"errors"
	"strings"

	"recs/internal/base/advice"
	"recs/internal/lists/assortment"
	"recs/internal/lists/freshness"
	"recs/internal/lists/settings"
	"recs/internal/storage"
	"recs/internal/storage/install"
)

// inputs are what a sync starts from, besides the order lines.
type inputs struct {
	// choices have the settings that were given applied to kept.
	choices freshness.Choices
	kept    settings.Settings
	sources storage.Sources

	catalog *storage.Catalog
	// products follow the catalogue as it is. Later stages add what the orders and the events say.
	products       *assortment.Assortment
	catalogChanged bool
	// interrupted says that the last sync stopped among its writes, perhaps under settings that were not kept.
	interrupted bool
}

func (r run) readInputs(ctx context.Context) (in inputs, err error) {
	in.choices, err = freshness.ReadChoices(ctx, r.shop, r.now)
	if err != nil {
		return in, err
	}
	in.kept = in.choices.Settings
	in.choices.Settings, err = r.shop.Settings.Changed(ctx, in.kept, r.options.Change)
	if err != nil {
		return in, err
	}
	if err := checkKeptLengths(in.choices.Settings.Options); err != nil {
		return in, err
	}
	if err := install.CheckProducts(ctx, r.shop, in.choices.Settings); err != nil {
		return in, err
	}

	in.catalog = r.shop.Catalog(in.choices.Settings.Products)
	if err := in.catalog.Refresh(ctx); err != nil {
		return in, err
	}
	probe := freshness.Probe{Shop: r.shop, SkipLines: true, SkipWindow: true}
	// The lines and the window are looked at once the orders are grouped.
	in.sources, err = probe.Read(ctx, in.choices, r.now, storage.Sources{})
	if err != nil {
		return in, err
	}
	if in.sources.Catalog.Target.Indices == "" {
		return in, advice.Errorf(
			`there is no index or alias %s that this user may see; create it, grant it, `+
				`or name another with %s ("" for recs's own)`,
			in.catalog.Target(), advice.Named("products-index"))
	}
	last := &r.journal.checkpoint
	in.interrupted = last.CommitPending
	in.catalogChanged = r.options.Full || in.interrupted || last.SyncedAt.IsZero() ||
		freshness.Compare(last, in.sources).Catalog
	in.products, err = r.readProducts(ctx, in)
	return in, err
}

func (r run) readProducts(ctx context.Context, in inputs) (*assortment.Assortment, error) {
	products := assortment.New()
	if !r.options.Full {
		var err error
		products, err = r.shop.Assortment.Load(ctx)
		if err != nil || !in.catalogChanged {
			return products, err
		}
	}
	if err := CheckFields(ctx, in.catalog); err != nil {
		return nil, err
	}
	listed, err := in.catalog.Read(ctx, storage.ProductRequest{})
	if err != nil {
		return nil, err
	}
	products.SetCatalog(listed, in.sources.Catalog.Coverage)
	if err := r.dateProducts(ctx, products); err != nil {
		return nil, err
	}
	return products, checkIDField(ctx, in, products)
}

// dateProducts notes when each joined the catalogue, which even a full sync can learn only from the last one.
func (r run) dateProducts(ctx context.Context, products *assortment.Assortment) error {
	if r.options.Full {
		earlier, err := r.shop.Assortment.Load(ctx)
		if err == nil {
			products.KeepJoined(earlier)
		} else if !errors.Is(err, storage.ErrDamagedAssortment) {
			return err
		}
	}
	products.NoteJoined(r.now)
	return nil
}

// checkIDField refuses a field that cannot be searched, since readers would take every product for gone.
func checkIDField(ctx context.Context, in inputs, products *assortment.Assortment) error {
	// Several are tried, since the shop may have deleted one just now.
	const tried = 10
	location := in.choices.Settings.Products
	if location.SourceID() == "" {
		return nil
	}
	var ids []string
	for id, item := range products.Items {
		if item.InTarget && len(ids) < tried {
			ids = append(ids, id)
		}
	}
	if len(ids) == 0 {
		return nil
	}
	found, err := in.catalog.FindsByID(ctx, ids)
	if err != nil || found {
		return err
	}
	return advice.Errorf("%s cannot be searched for whole ids by %s; map that field as a keyword or a number, "+
		"or name another with %s", in.catalog.Target(), location.IDField, advice.Named("products-id-field"))
}

// CheckFields refuses a field that is named for a role and that no product has, since its role would silently lapse.
func CheckFields(ctx context.Context, catalog *storage.Catalog) error {
	unknown, err := catalog.UnknownFields(ctx)
	if err != nil || len(unknown) == 0 {
		return err
	}
	return advice.Errorf("%s names %s, but %s has no such field, or only objects there; "+
		"mend the name, or give ROLE= to look for the usual ones",
		advice.Named("products-field"), strings.Join(unknown, ", "), catalog.Target())
}
