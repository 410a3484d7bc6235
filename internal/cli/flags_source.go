package cli

import (
	"context"

	"github.com/spf13/pflag"

	"recs/internal/lists/rank"
	"recs/internal/lists/recommend"
	"recs/internal/lists/serving"
	"recs/internal/lists/syncer"
)

// sourceFlags say where the orders come from for a command that reads lists: from files, or else from the cluster.
type sourceFlags struct {
	file     string
	catalog  string
	input    inputFlags
	settings settingsFlags
}

func (f *sourceFlags) add(flags *pflag.FlagSet) {
	flags.Var((*oneFileValue)(&f.file), "file", "compute from this order `file`, with no cluster")
	flags.Var((*oneFileValue)(&f.catalog), "catalog", "with --file: the catalogue's `file`")
	f.input.add(flags)
	f.settings.addHidden(flags)
}

func (f *sourceFlags) fromFiles() bool {
	return f.file != ""
}

// refuseForSource refuses the flags that have no effect where the orders come from.
func (f *sourceFlags) refuseForSource(typed typedFlags) error {
	return typed.refuse(
		noEffect(true, "here; it is for `recs sync`", settingsWithNoEffect(outsideSync)...),
		noEffect(!f.fromFiles(), "without --file; for the cluster, use `recs import products`", "catalog"),
		noEffect(!f.fromFiles(), "without --file", inputFlagNames()...),
		noEffect(f.fromFiles(), "with --file; give the catalogue as --catalog", settingsWithNoEffect(withFile)...),
	)
}

// refuseForLists is refuseForSource for a command that shows lists, which not every setting can shape.
// live says that the cluster counts pairs now.
func (f *sourceFlags) refuseForLists(typed typedFlags, live bool) error {
	if err := f.refuseForSource(typed); err != nil {
		return err
	}
	stored := !f.fromFiles() && !live
	weighted := f.settings.given.Ranking == rank.ByWeight
	return typed.refuse(
		noEffect(stored, "on stored lists; give it to `recs sync`, or try it with --file",
			settingsWithNoEffect(onStoredLists)...),
		noEffect(live, "with --live, which gives plain counts", settingsWithNoEffect(withLive)...),
		noEffect(!weighted, "without --ranking weighted", f.settings.nonZeroWeights()...),
	)
}

// openCluster reads what the last sync left, under the settings that are given. It keeps none of them.
func (f *sourceFlags) openCluster(ctx context.Context, env *Env) (*serving.Stored, error) {
	change, err := f.settings.change(env.sections)
	if err != nil {
		return nil, err
	}
	shop, err := env.openToRead(ctx)
	if err != nil {
		return nil, err
	}
	stored, err := serving.Open(ctx, shop, change)
	if err != nil {
		return nil, err
	}
	if env.typed.has("products-field") {
		if err := syncer.CheckFields(ctx, stored.Catalog); err != nil {
			return nil, err
		}
	}
	return stored, nil
}

// noteUnsynced says when stored lists cannot reflect the ranking that was given.
func noteUnsynced(out *printer, stored *serving.Stored) {
	given := stored.Kept
	given.Options = stored.Settings.Options
	if !given.Equal(stored.Kept) {
		out.notef("These lists were ranked with other settings than those given, " +
			"which apply from the next `recs sync`.")
	}
}

// addListFlags is for the commands that show lists.
func addListFlags(flags *pflag.FlagSet, request *recommend.Request) {
	flags.IntVar(&request.Limit, "limit", recommend.DefaultLimit, "the length of a list")
	markLargestLimit(flags, recommend.MaxLimit)
	flags.BoolVar(&request.NoFallback, "no-fallback", false, "do not fill short lists")
	flags.StringSliceVar(&request.Exclude, "exclude", nil, "`ids` of products to leave out")
	flags.StringArrayVar(&request.Filters, "filter", nil,
		"only products whose catalogue entry has `FIELD=VALUE`, or is in a range such as 'price<10'")
	flags.StringSliceVar(&request.Fields, "fields", nil, "the catalogue's `fields` to give with each entry")
	flags.IntVar(&request.MaxPerCategory, "max-per-category", 0, "the most entries of one category (default: no cap)")
}
