package cli

import (
	"time"

	"github.com/spf13/pflag"

	"recs/internal/analytics/report"
	"recs/internal/base/period"
)

// addScopeFlags is for the commands that count events.
func addScopeFlags(flags *pflag.FlagSet, scope *report.Scope) {
	addPeriodFlags(flags, scope)
	flags.StringArrayVar(&scope.Where, "where", nil, "only events with `FIELD=VALUE`; a name does for an id")
}

func addPeriodFlags(flags *pflag.FlagSet, scope *report.Scope) {
	flags.StringVar(&scope.Since, "since", "", "from this `time`: 2026-03-02, 2026-03-02T09:00, or 7d for a week ago")
	flags.StringVar(&scope.Until, "until", "", "up to this `time`, which is not included")
	flags.StringVar(&scope.Timezone, "timezone", "", "the `zone` of dates (default UTC)")
}

// parsePeriod reads the flags of addPeriodFlags.
func parsePeriod(scope report.Scope) (period.Period, error) {
	span, _, err := period.Parse(scope.Since, scope.Until, scope.Timezone, time.Now())
	if err != nil {
		return period.Period{}, asUsage(err)
	}
	return span, nil
}
