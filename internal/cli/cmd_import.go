package cli

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"recs/internal/events/remote"
	"recs/internal/files/importer"
	"recs/internal/files/input"
	"recs/internal/lists/settings"
	"recs/internal/lists/syncer"
	"recs/internal/storage"
)

type importOptions struct {
	importer importer.Options
	input    inputFlags
	settings settingsFlags
	dryRun   bool
	sync     bool
	follow   bool
	dataDir  string
}

func newImportCommand(env *Env) *cobra.Command {
	var opts importOptions
	cmd := &cobra.Command{
		Use:   "import [orders|products|events|categories|shops] FILE...",
		Short: "Load files, installing what is missing",
		Long: `Load files, folders, or - for stdin: CSV with any separator, .xlsx, Parquet, JSON or a
product feed, compressed or not. The kind and the columns are found by meaning. Importing
again duplicates nothing. Bad rows go to a rejects file, and the exit code is then 3.
With --sync it also takes the settings of "recs sync".`,
		Example: `  recs import orders_export.csv --dry-run
  recs import orders.xlsx catalogue.csv --sync
  recs import orders sales.csv --column order=Ticket --date-format '%d/%m/%Y'
  recs import events /var/log/clicks/
  recs import events clicks.log --follow`,
		Args: needsOneOrMore("a file"),
		RunE: func(cmd *cobra.Command, arguments []string) error {
			return runImport(cmd.Context(), env, opts, arguments)
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&opts.dryRun, "dry-run", false, "check the files and show their first records, with no cluster")
	flags.BoolVar(&opts.sync, "sync", false, "sync afterwards")
	opts.input.add(flags)
	flags.StringSliceVar(&opts.importer.Keep, "keep", nil, "further `columns` of orders, or fields of events, to store")
	flags.StringVar(&opts.importer.Source, "source", "", "a storefront's `name`, to keep its order numbers apart")
	flags.BoolVar(&opts.importer.Replace, "replace", false,
		"the files hold whole orders, or the whole catalogue: drop what is absent")
	flags.StringVar(&opts.importer.RejectsDir, "rejects-dir", ".", "the `folder` for rejects files")
	flags.BoolVar(&opts.follow, "follow", false, "keep reading a log of events, across rotation and restarts")
	flags.StringVar(&opts.dataDir, "data-dir", "",
		"the `folder` in which --follow keeps its place (default ~/.local/share/recs/PREFIX)")
	addLayoutFlags(flags, &opts.importer.Layout)
	opts.settings.addHidden(flags)
	markOnceOnly(flags, "replace")
	return cmd
}

// splitKind takes the kind of the files, if it is named, off the front of the arguments.
func splitKind(arguments []string) (kind string, paths []string) {
	if slices.Contains(importer.Kinds, arguments[0]) {
		return arguments[0], arguments[1:]
	}
	return "", arguments
}

func (o *importOptions) refuseNoEffect(typed typedFlags) error {
	kind := o.importer.Kind
	kindIsKnown := kind != "" || o.follow
	events := kind == importer.Events || o.follow
	notOrders := kindIsKnown && kind != importer.Orders
	return typed.refuse(
		noEffect(o.follow, "with --follow; run `recs sync --watch` beside it", append(allSettings(), "sync")...),
		noEffect(!o.sync, "without --sync", allSettings()...),
		noEffect(o.follow, onJSONEvents, "column", "decimal", "sheet"),
		noEffect(notOrders, "on anything but orders", "source", "layout"),
		noEffect(notOrders && !events, "on anything but orders and events", "keep"),
	)
}

// importOutput is an import's result, and the sync's that followed it.
type importOutput struct {
	importer.Result
	// LeftOut is what the folders hold besides the files that were read.
	LeftOut []input.LeftOut  `json:"left_out"`
	Sync    *storage.SyncRun `json:"sync,omitzero"`

	dryRun  bool
	syncErr error
}

func runImport(ctx context.Context, env *Env, opts importOptions, arguments []string) error {
	kind, paths := splitKind(arguments)
	if len(paths) == 0 {
		return usagef("import %s needs a file", kind)
	}
	reading, err := opts.input.options()
	if err != nil {
		return err
	}
	change, err := opts.settings.change(env.sections)
	if err != nil {
		return err
	}
	opts.importer.Kind = kind
	opts.importer.Options = reading
	opts.importer.Events = env.sections.events
	if err := opts.refuseNoEffect(env.typed); err != nil {
		return err
	}

	if opts.follow {
		return followLog(ctx, env, opts, paths)
	}
	return importFiles(ctx, env, opts, paths, change)
}

func importFiles(ctx context.Context, env *Env, opts importOptions, paths []string, change settings.Change) error {
	files, leftOut, err := findInputs(ctx, env, paths)
	if err != nil {
		return err
	}
	defer files.Close()
	for _, entry := range leftOut {
		env.out.notef("Left out %s: %s", entry.Name, entry.Reason)
	}
	bar := newProgressBar(env.out, files)
	opts.importer.OnFile = bar.beginFile
	prepared, err := importer.Prepare(files, opts.importer)
	if err != nil {
		return err
	}
	if err := refuseTableFlags(env.typed, prepared.Files()); err != nil {
		return err
	}
	noteColumns(env.out, prepared.Files())

	output := importOutput{LeftOut: leftOut, dryRun: opts.dryRun}
	var shop *storage.Shop
	if opts.dryRun {
		output.Result, err = prepared.DryRun(ctx)
	} else {
		shop, err = env.openToWrite(ctx)
		if err != nil {
			return err
		}
		output.Result, err = prepared.Run(ctx, shop)
	}
	bar.end()
	// An import that failed part of the way may have left a rejects file, too.
	noteTrouble(env.out, output.Files)
	if err != nil {
		return err
	}

	if opts.sync && !opts.dryRun {
		paceForBatch()
		synced, err := syncer.Run(ctx, shop, env.syncerOptions(change))
		output.Sync = &synced
		output.syncErr = err
	}
	return finishImport(env.out, output)
}

func followLog(ctx context.Context, env *Env, opts importOptions, paths []string) error {
	oneFile := len(paths) == 1 && paths[0] != "-" && !remote.IsURL(paths[0])
	ofEvents := opts.importer.Kind == "" || opts.importer.Kind == importer.Events
	if !oneFile || !ofEvents || opts.dryRun {
		return usagef("--follow takes one log file of events, and no --dry-run")
	}
	shop, err := env.openToWrite(ctx)
	if err != nil {
		return err
	}
	stateDir := filepath.Join(env.dataDir(ctx, shop, opts.dataDir), "follow")
	result, err := importer.Follow(ctx, shop, paths[0], stateDir, opts.importer)
	if err != nil {
		return err
	}
	noteTrouble(env.out, result.Files)
	return finishImport(env.out, importOutput{Result: result})
}

// finishImport prints what was imported, even if the sync after it failed, and chooses the exit code.
func finishImport(out *printer, output importOutput) error {
	noteUnmatchedFields(out, output.Events)
	printErr := out.result(output, func() { printImport(out, output) })
	switch {
	case output.syncErr != nil:
		return fmt.Errorf("the import is done, but the sync failed: %w", output.syncErr)
	case printErr != nil:
		return printErr
	case output.Rejected > 0:
		return exitError(exitRejected)
	}
	return nil
}

func printImport(out *printer, output importOutput) {
	if output.dryRun {
		printDryRun(out, output.Result)
		return
	}
	out.linef("Imported %d of %d records, rejected %d (import %s).",
		output.Imported, output.Read, output.Rejected, output.ID)
	printOrderSummary(out, output.Orders)
	if output.Removed > 0 {
		out.linef("Dropped %d that the files no longer hold.", output.Removed)
	}
	if output.Repeats > 0 {
		out.linef("%d were repeats of records that were stored already.", output.Repeats)
	}
	printEventSummary(out, output.Events)
	printNotIndexed(out, output.NotIndexed)
	if output.Sync != nil && output.syncErr == nil {
		printSync(out, *output.Sync)
	}
}

func printDryRun(out *printer, result importer.Result) {
	for _, file := range result.Files {
		for _, record := range file.Preview {
			out.linef("%s", record)
		}
	}
	out.linef("Read %d records: %d would be imported and %d rejected. Nothing was written.",
		result.Read, result.Imported, result.Rejected)
	printEventSummary(out, result.Events)
	printOrderSummary(out, result.Orders)
}

func printNotIndexed(out *printer, events int) {
	if events > 0 {
		out.linef("%d events were not indexed: by the configuration, as a crawler's, or as a forgotten customer's.",
			events)
	}
}

// noteColumns says how each file was understood, but not again for a run of like files.
func noteColumns(out *printer, files []*importer.FileResult) {
	var previous string
	for _, file := range files {
		understood := describeColumns(file)
		if understood != previous {
			out.notef("%s: %s", file.Name, understood)
		}
		previous = understood
	}
}

func describeColumns(file *importer.FileResult) string {
	words := []string{file.Kind}
	for _, role := range slices.Sorted(maps.Keys(file.Columns)) {
		words = append(words, fmt.Sprintf("%s=%q", role, file.Columns[role]))
	}
	return strings.Join(words, " ")
}

func noteTrouble(out *printer, files []*importer.FileResult) {
	for _, file := range files {
		for _, doubt := range file.Doubts {
			out.notef("%s: %s", file.Name, doubt)
		}
		for _, status := range slices.Sorted(maps.Keys(file.UnknownStatuses)) {
			out.notef("%s: the status %.60q is unknown to recs, so its %d rows count as sales",
				file.Name, status, file.UnknownStatuses[status])
		}
		for _, reject := range file.FirstRejects {
			out.notef("%s line %d: %s", file.Name, reject.Line, reject.Reason)
		}
		if file.RejectsTrouble != "" {
			out.notef("%s: trouble in saving its rejected rows: %s; --rejects-dir names another folder",
				file.Name, file.RejectsTrouble)
		}
		if file.RejectsFile != "" {
			out.notef("%d rejected rows are in %s; mend them there, and import that file with the same flags",
				file.Rejected, file.RejectsFile)
		}
	}
}
