package cli

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"recs/internal/files/importer"
	"recs/internal/files/input"
	"recs/internal/lists/syncer"
	"recs/internal/storage"
)

type importOptions struct {
	importer.Options
	input                inputFlags
	settings             *settingsFlags
	dryRun, sync, follow bool
	dataDir              string
}

func newImportCommand(env *Env) *cobra.Command {
	var opts importOptions
	cmd := command(&cobra.Command{
		Use:   "import [orders|products|events|categories|shops] FILE...",
		Short: "Load files, installing what is missing",
		Long: `Load files, folders, or - for stdin: CSV with any separator, .xlsx, JSON Lines or JSON
arrays, compressed or not. The kind and the columns are found by meaning. Importing
again duplicates nothing. Bad rows go to a rejects file, and the exit code is then 3.
With --sync it also takes the settings of "recs sync".`,
		Example: `  recs import orders_export.csv --dry-run
  recs import orders.xlsx catalogue.csv --sync
  recs import orders sales.csv --column order=Ticket --date-format '%d/%m/%Y'
  recs import events /var/log/clicks/
  recs import events clicks.log --follow`,
		Args: needs("a file", 0),
	}, func(ctx context.Context, arguments []string) error { return runImport(ctx, env, opts, arguments) })
	flags := cmd.Flags()
	flags.BoolVar(&opts.dryRun, "dry-run", false, "check the files and show their first records, with no cluster")
	flags.BoolVar(&opts.sync, "sync", false, "sync afterwards")
	opts.input.add(flags)
	flags.StringSliceVar(&opts.Keep, "keep", nil, "further `columns` of orders, or fields of events, to store")
	flags.StringVar(&opts.Source, "source", "", "a storefront's `name`, to keep its order numbers apart")
	flags.BoolVar(&opts.Replace, "replace", false, "the files hold whole orders, or the whole catalogue: drop what is absent")
	flags.StringVar(&opts.RejectsDir, "rejects-dir", ".", "the `folder` for rejects files")
	flags.BoolVar(&opts.follow, "follow", false, "keep reading a log of events, across rotation and restarts")
	addDataDirFlag(flags, &opts.dataDir)
	flags.Lookup("data-dir").Usage = "the `folder` in which --follow keeps its place (default ~/.local/share/recs/PREFIX)"
	addLayoutFlags(flags, &opts.Layout)
	opts.settings = addHiddenSettingsFlags(env, flags)
	markOnceOnly(flags, "replace")
	return cmd
}

func (o *importOptions) refuseNoEffect(typed typedFlags) error {
	events := o.Kind == importer.Events || o.follow
	named := o.Kind != "" || o.follow
	return typed.refuse(
		noEffect(o.follow, "with --follow; run `recs sync --watch` beside it", append(settingsFlagNames(), "sync")...),
		noEffect(!o.sync, "without --sync", settingsFlagNames()...),
		noEffect(events, "on events; map their fields under events in recs.yaml", "column", "decimal", "sheet"),
		noEffect(named && o.Kind != importer.Orders, "on anything but orders", "source"),
		noEffect(named && !events && o.Kind != importer.Orders, "on anything but orders and events", "keep"),
	)
}

// importOutput is an import's result, and the sync's that followed it.
type importOutput struct {
	importer.Result
	// LeftOut is what the folders hold besides the files that were read.
	LeftOut []input.LeftOut  `json:"left_out"`
	Sync    *storage.SyncRun `json:"sync,omitzero"`
}

func runImport(ctx context.Context, env *Env, opts importOptions, paths []string) (err error) {
	if slices.Contains(importer.Kinds, paths[0]) {
		if opts.Kind, paths = paths[0], paths[1:]; len(paths) == 0 {
			return usagef("import %s needs a file", opts.Kind)
		}
	}
	if opts.Options.Options, err = opts.input.options(); err != nil {
		return err
	}
	change, err := opts.settings.change()
	if err != nil {
		return err
	}
	if err := opts.refuseNoEffect(env.typed); err != nil {
		return err
	}
	if opts.Events = env.sections.Events; opts.follow {
		return runFollow(ctx, env, opts, paths)
	}
	files, leftOut, err := input.Find(paths, env.Stdin)
	if err != nil {
		return err
	}
	defer files.Close()
	for _, entry := range leftOut {
		env.notef("Left out %s: %s", entry.Name, entry.Reason)
	}
	bar := env.newProgress(files)
	opts.OnFile = bar.begin
	prepared, err := importer.Prepare(files, opts.Options)
	if err != nil {
		return err
	}
	env.noteColumns(prepared.Files())
	output := importOutput{LeftOut: leftOut}
	var s *storage.Shop
	if opts.dryRun {
		output.Result, err = prepared.DryRun(ctx)
	} else if s, err = env.writer(ctx); err == nil {
		output.Result, err = prepared.Run(ctx, s)
	}
	bar.end()
	if env.noteTrouble(output.Files); err != nil {
		return err
	}
	var syncErr error
	if opts.sync && !opts.dryRun {
		paceForBatch()
		output.Sync = new(storage.SyncRun)
		*output.Sync, syncErr = syncer.Run(ctx, s, env.syncOptions(change))
	}
	return env.finishImport(output, opts.dryRun, syncErr)
}

func runFollow(ctx context.Context, env *Env, opts importOptions, paths []string) error {
	if len(paths) != 1 || paths[0] == "-" || opts.dryRun || opts.Kind != "" && opts.Kind != importer.Events {
		return usagef("--follow takes one log file of events, and no --dry-run")
	}
	s, err := env.writer(ctx)
	if err != nil {
		return err
	}
	result, err := importer.Follow(ctx, s, paths[0], filepath.Join(env.dataDir(ctx, s, opts.dataDir), "follow"), opts.Options)
	if err != nil {
		return err
	}
	env.noteTrouble(result.Files)
	return env.finishImport(importOutput{Result: result}, false, nil)
}

func (e *Env) finishImport(output importOutput, dryRun bool, syncErr error) error {
	err := e.print(output, func() {
		if dryRun {
			for _, file := range output.Files {
				for _, record := range file.Preview {
					e.linef("%s", record)
				}
			}
			e.linef("Read %d records: %d would be imported and %d rejected. Nothing was written.", output.Read, output.Imported, output.Rejected)
			return
		}
		e.linef("Imported %d of %d records, rejected %d (import %s).", output.Imported, output.Read, output.Rejected, output.ID)
		if output.Removed > 0 {
			e.linef("Dropped %d that the files no longer hold.", output.Removed)
		}
		if output.Repeats > 0 {
			e.linef("%d were repeats of records that were stored already.", output.Repeats)
		}
		e.printNotIndexed(output.NotIndexed)
		if output.Sync != nil && syncErr == nil {
			e.printSync(*output.Sync)
		}
	})
	switch {
	case syncErr != nil:
		return fmt.Errorf("the import is done, but the sync failed: %w", syncErr)
	case err == nil && output.Rejected > 0:
		return exitError(exitRejected)
	}
	return err
}

// noteColumns says how each file was understood, but not again for a run of like files.
func (e *Env) noteColumns(files []*importer.FileResult) {
	var last string
	for _, file := range files {
		found := []string{file.Kind}
		for _, role := range slices.Sorted(maps.Keys(file.Columns)) {
			found = append(found, fmt.Sprintf("%s=%q", role, file.Columns[role]))
		}
		if line := strings.Join(found, " "); line != last {
			last = line
			e.notef("%s: %s", file.Name, line)
		}
	}
}

func (e *Env) noteTrouble(files []*importer.FileResult) {
	for _, file := range files {
		for _, status := range slices.Sorted(maps.Keys(file.UnknownStatuses)) {
			e.notef("%s: the status %.60q is unknown to recs, so its %d rows count as sales", file.Name, status, file.UnknownStatuses[status])
		}
		for _, reject := range file.FirstRejects {
			e.notef("%s line %d: %s", file.Name, reject.Line, reject.Reason)
		}
		if file.RejectsTrouble != "" {
			e.notef("%s: trouble in saving its rejected rows: %s; --rejects-dir names another folder",
				file.Name, file.RejectsTrouble)
		}
		if file.RejectsFile != "" {
			e.notef("%d rejected rows are in %s; mend them there, and import that file with the same flags", file.Rejected, file.RejectsFile)
		}
	}
}
