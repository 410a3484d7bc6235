package install

import (
	"context"
	"errors"

	"recs/internal/storage"
)

// CheckRevision refuses definitions of another revision, for callers that rewrite some of them.
func CheckRevision(installed int) error {
	switch {
	case installed < revision:
		return errors.New("the installed definitions are from an older recs; run `recs setup` to upgrade them")
	case installed > revision:
		return errors.New("the installed definitions are from a newer recs; upgrade this one")
	}
	return nil
}

// Open reads the installation, and fails if there is none or its format is too new.
func Open(ctx context.Context, shop *storage.Shop) (storage.Installation, error) {
	installed, err := shop.LoadInstallation(ctx)
	if err != nil {
		return installed, err
	}
	mark := storage.Mark{ManagedBy: storage.Owner, Format: installed.Format}
	return installed, Resource{Kind: KindIndex, Name: shop.Names.State(), mark: mark}.checkUsable()
}

// Ensure installs what is missing and upgrades nothing. With all in place it needs no cluster privilege.
func Ensure(ctx context.Context, shop *storage.Shop, layout storage.Layout) (storage.Installation, error) {
	existing := inventoryOf(shop)
	indices, err := existing.fixedIndices(ctx)
	if err != nil {
		return storage.Installation{}, err
	}
	for _, index := range indices {
		if err := index.checkUsable(); err != nil {
			return storage.Installation{}, err
		}
	}
	if len(indices) == len(existing.define.indexFiles()) {
		installed, err := Open(ctx, shop)
		if !errors.Is(err, storage.ErrNotInstalled) {
			return installed, err
		}
	}
	result, err := newInstaller(shop).runInZones(ctx, layout)
	return result.Installation, err
}
