package cli

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"recs/internal/analytics/report"
	"recs/internal/base/period"
	"recs/internal/files/input"
	"recs/internal/lists/rank"
	"recs/internal/lists/settings"
	"recs/internal/storage"
)

// parsed is a flag with its own spelling.
type parsed struct {
	kind, text string
	parse      func(string) error
}

func (p *parsed) String() string { return p.text }
func (p *parsed) Type() string   { return p.kind }
func (p *parsed) Set(text string) error {
	p.text = text
	return p.parse(text)
}

// durationVar takes days, weeks, months and years too.
func durationVar(flags *pflag.FlagSet, into *time.Duration, name string, initial time.Duration, usage string) {
	*into = initial
	value := lengthValue(period.Duration, func(length time.Duration) { *into = length })
	if initial != 0 {
		value.text = strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(initial.String())
	}
	flags.Var(value, name, usage)
}

// retentionVar is a length past which data is deleted: a day at least, or 0 to keep it all.
func retentionVar(flags *pflag.FlagSet, into *time.Duration, name, usage string) {
	flags.Var(lengthValue(period.LongDuration, func(length time.Duration) { *into = length }), name, usage)
}

func lengthValue(read func(string) (time.Duration, error), set func(time.Duration)) *parsed {
	parse := func(text string) error {
		length, err := read(text)
		if err != nil {
			return err
		}
		set(length)
		return nil
	}
	return &parsed{kind: "length", parse: parse}
}

// checkCutoffs refuses lengths under a day as the ends of a span to delete.
func checkCutoffs(scope report.Scope) error {
	if err := period.CheckCutoff(scope.Since); err != nil {
		return usagef("--since: %w", err)
	}
	if err := period.CheckCutoff(scope.Until); err != nil {
		return usagef("--until: %w", err)
	}
	return nil
}

func pairs(flag string, texts []string) (map[string]string, error) {
	if len(texts) == 0 {
		return nil, nil //nolint:nilnil // No pairs.
	}
	named := make(map[string]string)
	for _, text := range texts {
		role, name, found := strings.Cut(text, "=")
		if !found {
			return nil, usagef("--%s takes ROLE=NAME, not %q", flag, text)
		}
		named[strings.ToLower(strings.TrimSpace(role))] = strings.TrimSpace(name)
	}
	return named, nil
}

// inputFlags say how to read files.
type inputFlags struct {
	input.Options
	columns  []string
	timezone string
}

func (f *inputFlags) add(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.columns, "column", nil, "name a column, as `ROLE=NAME` (order, product, date, quantity, ...); ROLE= ignores one")
	flags.StringVar(&f.Encoding, "encoding", "", "the files' encoding, such as windows-1252 (default UTF-8, or as a byte-order mark says)")
	flags.StringVar(&f.DateFormat, "date-format", "", "the dates' spelling as in strftime, such as '%d/%m/%Y'")
	flags.StringVar(&f.timezone, "timezone", "", "the `zone` of times that name none (default UTC)")
	flags.StringVar(&f.Decimal, "decimal", "", "the decimal `mark`, . or , where no value shows it")
	flags.StringVar(&f.Sheet, "sheet", "", "the sheet of a workbook")
}

func (f *inputFlags) options() (options input.Options, err error) {
	options = f.Options
	if options.Decimal != "" && options.Decimal != "." && options.Decimal != "," {
		return options, usagef("--decimal is . or , and not %q", options.Decimal)
	}
	if options.DateFormat != "" && !strings.Contains(options.DateFormat, "%") {
		return options, usagef("--date-format is spelt as in strftime, such as '%%d/%%m/%%Y %%H:%%M', and not %q", options.DateFormat)
	}
	if options.Timezone, err = period.Zone(f.timezone); err != nil {
		return options, asUsage(err)
	}
	options.Columns, err = pairs("column", f.columns)
	return options, err
}

func addLayoutFlags(flags *pflag.FlagSet, layout *storage.Layout) {
	count := func(least int, set func(int)) *parsed {
		return &parsed{kind: "int", parse: func(text string) error {
			number, err := strconv.Atoi(text)
			if set(number); err != nil || number < least {
				return fmt.Errorf("it takes a whole number from %d up", least)
			}
			return nil
		}}
	}
	flags.Var(count(1, func(n int) { layout.Shards = n }), "shards", "the shards of each new index (default 1)")
	flags.Var(count(0, func(n int) { layout.Replicas = &n }), "replicas", "the replicas of each index (default 1 where there is a second node)")
}

func addScopeFlags(flags *pflag.FlagSet, scope *report.Scope) {
	addPeriodFlags(flags, scope)
	flags.StringArrayVar(&scope.Where, "where", nil, "only events with `FIELD=VALUE`; a name does for an id")
}

func addPeriodFlags(flags *pflag.FlagSet, scope *report.Scope) {
	flags.StringVar(&scope.Since, "since", "", "from this `time`: 2026-03-02, 2026-03-02T09:00, or 7d for a week ago")
	flags.StringVar(&scope.Until, "until", "", "up to this `time`, which is not included")
	flags.StringVar(&scope.Timezone, "timezone", "", "the `zone` of dates (default UTC)")
}

// settingsFlags shape lists. Only those that are given replace what the cluster keeps.
type settingsFlags struct {
	env          *Env
	flags        *pflag.FlagSet
	given        settings.Settings
	copies       []func(*settings.Settings)
	dates, roles []string
}

func bind[T any](f *settingsFlags, define func(*T, string, T, string), name string, field func(*settings.Settings) *T, usage string) {
	define(field(&f.given), name, *field(&f.given), usage)
	f.copies = append(f.copies, func(kept *settings.Settings) {
		if f.flags.Changed(name) {
			*field(kept) = *field(&f.given)
		}
	})
}

// daysVar is a length past which orders count less or not at all: a day at least, or 0 for none.
func (f *settingsFlags) daysVar(into *float64, name string, initial float64, usage string) {
	value := lengthValue(period.LongDuration, func(length time.Duration) { *into = length.Hours() / 24 })
	if initial != 0 {
		value.text = fmt.Sprint(initial, "d")
	}
	f.flags.Var(value, name, usage)
}

func addSettingsFlags(env *Env, flags *pflag.FlagSet) *settingsFlags {
	type s = settings.Settings
	f := &settingsFlags{env: env, flags: flags, given: settings.Defaults()}
	bind(f, flags.StringVar, "engine", func(s *s) *string { return &s.Engine }, "who computes the lists: auto, builtin or transform")
	bind(f, flags.StringVar, "ranking", func(s *s) *string { return &s.Ranking }, "count, weighted (by basket size and age) or llr (log-likelihood)")
	bind(f, f.daysVar, "half-life", func(s *s) *float64 { return &s.HalfLifeDays }, "for weighted: the age at which a basket counts half; 0 ignores age")
	bind(f, flags.Float64Var, "size-penalty", func(s *s) *float64 { return &s.SizePenalty }, "for weighted: from 0 to 2, how much less a large basket counts")
	bind(f, flags.Float64Var, "trend-boost", func(s *s) *float64 { return &s.TrendBoost }, "for weighted: from 0 to 2, how much to favour partners whose sales are rising")
	bind(f, flags.BoolVar, "once-per-customer", func(s *s) *bool { return &s.OncePerCustomer }, "count a pair once for each customer")
	bind(f, flags.IntVar, "min-count", func(s *s) *int { return &s.MinCount }, "the fewest orders that make a pair")
	bind(f, f.daysVar, "window", func(s *s) *float64 { return &s.WindowDays }, "count only the orders of this long before now, such as 365d; 0 for all")
	flags.StringSliceVar(&f.dates, "exclude-dates", nil, "leave out the orders of these UTC `days`, such as 2026-11-27..2026-11-30")
	bind(f, flags.StringSliceVar, "exclude-products", func(s *s) *[]string { return &s.ExcludeProducts }, "`ids` that are no products, besides the charges that recs finds")
	bind(f, flags.StringSliceVar, "include-products", func(s *s) *[]string { return &s.IncludeProducts }, "`ids` that are products, although recs takes them for charges")
	bind(f, flags.StringSliceVar, "exclude-customers", func(s *s) *[]string { return &s.ExcludeCustomers }, "leave out the orders of these customer `ids`")
	bind(f, flags.StringSliceVar, "hide", func(s *s) *[]string { return &s.Hide }, "`ids` of products that no list shows")
	bind(f, flags.StringVar, "products-index", func(s *s) *string { return &s.Products.Index }, "the shop's own `index` or alias of products")
	bind(f, flags.StringVar, "products-id-field", func(s *s) *string { return &s.Products.IDField }, "the `field` there that holds a product's id (default _id)")
	flags.StringSliceVar(&f.roles, "products-field", nil, "name a field there, as `ROLE=NAME` (name, category, seller, parent, available, language); ROLE= forgets one")
	bind(f, flags.BoolVar, "fill", func(s *s) *bool { return &s.Fill }, "store short lists filled, as the API gives them")
	bind(f, flags.BoolVar, "no-patch", func(s *s) *bool { return &s.NoPatch }, "leave stored products alone, and rely on the pipeline")
	return f
}

// addHiddenSettingsFlags is for commands whose help would drown in flags that `recs sync --help` explains.
func addHiddenSettingsFlags(env *Env, flags *pflag.FlagSet) *settingsFlags {
	own := pflag.NewFlagSet("", pflag.ContinueOnError)
	f := addSettingsFlags(env, own)
	own.VisitAll(func(flag *pflag.Flag) { flag.Hidden = true })
	flags.AddFlagSet(own)
	return f
}

// change checks the flags before any work is done.
func (f *settingsFlags) change() (settings.Change, error) {
	var spans []rank.Span
	for _, text := range f.dates {
		first, last, isRange := strings.Cut(text, "..")
		if !isRange {
			last = first
		}
		from, fromErr := time.Parse(time.DateOnly, first)
		to, toErr := time.Parse(time.DateOnly, last)
		if fromErr != nil || toErr != nil || to.Before(from) {
			return nil, usagef("--exclude-dates takes a day or FIRST..LAST, such as 2026-11-27..2026-11-30, and not %q", text)
		}
		spans = append(spans, rank.Span{From: from.UnixMilli(), Below: to.UnixMilli() + rank.Day})
	}
	roles, err := pairs("products-field", f.roles)
	if err != nil {
		return nil, err
	}
	change := func(kept *settings.Settings) {
		for _, copyField := range f.copies {
			copyField(kept)
		}
		if f.flags.Changed("exclude-dates") {
			kept.ExcludeDates = spans
		}
		if f.flags.Changed("products-field") {
			kept.Products = kept.Products.WithFields(roles)
		}
		if pins := f.env.sections.Pins; pins != nil {
			kept.Pins = *pins
		}
	}
	_, err = settings.Defaults().With(change)
	return change, asUsage(err)
}
