package cli

import (
	"strings"
	"time"

	"recs/internal/lists/rank"
	"recs/internal/lists/settings"
)

// setting is the flag for one of the settings that shape lists. It has either a field or a parse.
type setting struct {
	name  string
	usage string
	// field points to the setting: a *string, *bool, *int, *float64, *[]string or *daysValue.
	// The flag takes its type and its default from there.
	field func(*settings.Settings) any
	// parse is for a flag whose list of texts is not stored as it is typed.
	parse func(texts []string) (settings.Change, error)
	// noEffect are the situations in which typing the flag is refused.
	noEffect situations
	// shapesSetup says that the setting changes what `recs setup --print` prints.
	shapesSetup bool
}

// situations is a set of the circumstances in which a command reads lists and some settings cannot shape them.
type situations uint

const (
	// outsideSync is any command that only reads lists.
	outsideSync situations = 1 << iota
	// withFile is when the orders come from --file, and so no cluster is asked.
	withFile
	// onStoredLists is when the lists that are shown were ranked by an earlier sync.
	onStoredLists
	// withLive is when pairs are counted by the cluster as they are asked for.
	withLive
	// unweighted is under any ranking but the weighted one.
	unweighted
)

// settingsTable is in the order of `recs sync --help`. Every command that takes settings takes all of them.
var settingsTable = []setting{
	{
		name:     "engine",
		usage:    "who computes the lists: auto, builtin or transform",
		field:    func(s *settings.Settings) any { return &s.Engine },
		noEffect: outsideSync,
	},
	{
		name:     "ranking",
		usage:    "auto (what wins on your own orders), count, weighted (by basket size and age) or llr",
		field:    func(s *settings.Settings) any { return &s.Ranking },
		noEffect: onStoredLists | withLive,
	},
	{
		name:     "half-life",
		usage:    "for weighted: the age at which a basket counts half; 0 ignores age",
		field:    func(s *settings.Settings) any { return (*daysValue)(&s.HalfLifeDays) },
		noEffect: onStoredLists | withLive | unweighted,
	},
	{
		name:     "size-penalty",
		usage:    "for weighted: from 0 to 2, how much less a large basket counts",
		field:    func(s *settings.Settings) any { return &s.SizePenalty },
		noEffect: onStoredLists | withLive | unweighted,
	},
	{
		name:     "trend-boost",
		usage:    "for weighted: from 0 to 2, how much to favour partners whose sales are rising",
		field:    func(s *settings.Settings) any { return &s.TrendBoost },
		noEffect: onStoredLists | withLive | unweighted,
	},
	{
		name:     "once-per-customer",
		usage:    "count a pair once for each customer",
		field:    func(s *settings.Settings) any { return &s.OncePerCustomer },
		noEffect: onStoredLists | withLive,
	},
	{
		name:     "min-count",
		usage:    "the fewest orders that make a pair",
		field:    func(s *settings.Settings) any { return &s.MinCount },
		noEffect: onStoredLists,
	},
	{
		name:     "window",
		usage:    "count only the orders of this long before now, such as 365d; 0 for all",
		field:    func(s *settings.Settings) any { return (*daysValue)(&s.WindowDays) },
		noEffect: onStoredLists,
	},
	{
		name:     "exclude-dates",
		usage:    "leave out the orders of these UTC `days`, such as 2026-11-27..2026-11-30",
		parse:    parseExcludedDates,
		noEffect: onStoredLists,
	},
	{
		name:  "exclude-products",
		usage: "`ids` that are no products, besides the charges that recs finds",
		field: func(s *settings.Settings) any { return &s.ExcludeProducts },
	},
	{
		name:     "include-products",
		usage:    "`ids` that are products, although recs takes them for charges",
		field:    func(s *settings.Settings) any { return &s.IncludeProducts },
		noEffect: onStoredLists,
	},
	{
		name:     "exclude-customers",
		usage:    "leave out the orders of these customer `ids`",
		field:    func(s *settings.Settings) any { return &s.ExcludeCustomers },
		noEffect: onStoredLists,
	},
	{
		name:  "hide",
		usage: "`ids` of products that no list shows",
		field: func(s *settings.Settings) any { return &s.Hide },
	},
	{
		name:     "products-index",
		usage:    "the shop's own `index` or alias of products",
		field:    func(s *settings.Settings) any { return &s.Products.Index },
		noEffect: withFile,
	},
	{
		name:        "products-id-field",
		usage:       "the `field` there that holds a product's id (default _id)",
		field:       func(s *settings.Settings) any { return &s.Products.IDField },
		noEffect:    withFile,
		shapesSetup: true,
	},
	{
		name: "products-field",
		usage: "name a field there, as `ROLE=NAME` (name, category, seller, parent, available, language); " +
			"ROLE= forgets one",
		parse:    parseProductFields,
		noEffect: withFile,
	},
	{
		name:     "fill",
		usage:    "store short lists filled, as the API gives them",
		field:    func(s *settings.Settings) any { return &s.Fill },
		noEffect: outsideSync,
	},
	{
		name:     "no-patch",
		usage:    "leave stored products alone, and rely on the pipeline",
		field:    func(s *settings.Settings) any { return &s.NoPatch },
		noEffect: outsideSync,
	},
}

func parseExcludedDates(texts []string) (settings.Change, error) {
	var spans []rank.Span
	for _, text := range texts {
		span, ok := parseDays(text)
		if !ok {
			return nil, usagef(
				"--exclude-dates takes a day or FIRST..LAST, such as 2026-11-27..2026-11-30, and not %q", text)
		}
		spans = append(spans, span)
	}
	return func(s *settings.Settings) { s.ExcludeDates = spans }, nil
}

// parseDays reads one UTC day, or FIRST..LAST, which includes both.
func parseDays(text string) (rank.Span, bool) {
	firstText, lastText, isRange := strings.Cut(text, "..")
	if !isRange {
		lastText = firstText
	}
	first, err := time.Parse(time.DateOnly, firstText)
	if err != nil {
		return rank.Span{}, false
	}
	last, err := time.Parse(time.DateOnly, lastText)
	if err != nil || last.Before(first) {
		return rank.Span{}, false
	}
	return rank.Span{From: first.UnixMilli(), Below: last.UnixMilli() + rank.Day}, true
}

func parseProductFields(texts []string) (settings.Change, error) {
	fields, err := parseRoles("products-field", texts)
	if err != nil {
		return nil, err
	}
	return func(s *settings.Settings) { s.Products = s.Products.WithFields(fields) }, nil
}
