package cli

import (
	"context"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"recs/internal/base/advice"
	"recs/internal/lists/settings"
	"recs/internal/privacy"
	"recs/internal/storage"
)

// customerFlags say where to look for a customer.
type customerFlags struct {
	dataDir  string
	archives []string
	excluded []string
}

func (f *customerFlags) add(flags *pflag.FlagSet) {
	flags.StringVar(&f.dataDir, "data-dir", "",
		"a collector's data `folder` as seen from here, if it is not where the collector saw it")
	flags.StringArrayVar(&f.archives, "archive", nil, "a `folder` or URL with a copy of an archive")
	// A configured exclusion counts before any sync has kept it.
	flags.StringSliceVar(&f.excluded, "exclude-customers", nil, "as for sync")
	flags.Lookup("exclude-customers").Hidden = true
}

func (f *customerFlags) request(ctx context.Context, env *Env, shop *storage.Shop, id string) (privacy.Request, error) {
	id = strings.TrimSpace(id)
	if id == "" {
		return privacy.Request{}, usagef("the customer's id is empty")
	}
	dataDir := env.dataDir(ctx, shop, f.dataDir)
	// A folder that is only configured may be one that no collector has made yet.
	if _, err := os.Stat(dataDir); os.IsNotExist(err) && !env.typed.has("data-dir") {
		dataDir = ""
	}
	return privacy.Request{
		Customer:     id,
		DataDir:      dataDir,
		Archives:     f.archives,
		Getenv:       env.Getenv,
		CustomerPath: env.sections.events.CustomerPath(),
		Change:       func(given *settings.Settings) { given.ExcludeCustomers = f.excluded },
		Spelling:     advice.AsFlag,
	}, nil
}

// noteUnreached names the places in which a customer was not looked for.
func noteUnreached(out *printer, places []string) {
	for _, place := range places {
		out.notef("Not reached: %s", place)
	}
	out.notef("Out of recs's reach: snapshots, copies of archives that --archive does not name, " +
		"rejects files, and the files that were imported.")
}
