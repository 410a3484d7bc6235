package storage

import (
	"context"

	"recs/internal/lists/settings"
)

// Settings is the repository of the settings that a shop keeps.
type Settings struct {
	document   Document[settings.Settings]
	tombstones Document[Tombstones]
}

func orDefaults(kept settings.Settings) settings.Settings {
	if kept.Engine == "" {
		return settings.Defaults()
	}
	return kept
}

// Load reads the kept settings, or the defaults.
func (r Settings) Load(ctx context.Context) (settings.Settings, error) {
	kept, err := r.document.Load(ctx)
	return orDefaults(kept), err
}

// Changed is some settings with a change applied and checked. It names the excluded customers as
// documents do, and drops those who were forgotten, whose orders carry the exclusion themselves.
func (r Settings) Changed(
	ctx context.Context, kept settings.Settings, change settings.Change,
) (settings.Settings, error) {
	changed, err := kept.With(change)
	if err != nil || len(changed.ExcludeCustomers) == 0 {
		return changed, err
	}
	tombstones, err := r.tombstones.Load(ctx)
	changed.ExcludeCustomers = tombstones.Remembered(changed.ExcludeCustomers)
	return changed, err
}

// Keep stores what leads from base to changed, and loses nothing that was stored since base was loaded.
func (r Settings) Keep(ctx context.Context, base, changed settings.Settings) error {
	if base.Equal(changed) {
		return nil
	}
	_, err := r.document.Update(ctx, func(current *settings.Settings) {
		*current = settings.Merge(base, changed, orDefaults(*current))
	})
	return err
}

// KeepRanking stores a ranking for a shop that has kept no settings, and so would follow a change of the default.
func (r Settings) KeepRanking(ctx context.Context, ranking string) error {
	_, err := r.document.Update(ctx, func(current *settings.Settings) {
		if current.Engine == "" {
			*current = settings.Defaults()
			current.Ranking = ranking
		}
	})
	return err
}

// Disguise applies to the kept settings what Changed does to the excluded customers.
func (r Settings) Disguise(ctx context.Context) error {
	kept, err := r.Load(ctx)
	if err != nil || len(kept.ExcludeCustomers) == 0 {
		return err
	}
	tombstones, err := r.tombstones.Load(ctx)
	if err != nil {
		return err
	}
	_, err = r.document.Update(ctx, func(current *settings.Settings) {
		current.ExcludeCustomers = tombstones.Remembered(current.ExcludeCustomers)
	})
	return err
}
