package cli

import (
	"time"

	cron "github.com/netresearch/go-cron"
	"github.com/spf13/pflag"

	"recs/internal/lists/syncer"
)

// cronSyntax is that of a crontab. Without DowOrDom a day and a weekday must both match, which is not what cron does.
const cronSyntax = cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.Descriptor | cron.DowOrDom

// repeatFlags say when to sync again.
type repeatFlags struct {
	schedule string
	minGap   time.Duration
}

func (f *repeatFlags) add(flags *pflag.FlagSet) {
	flags.StringVar(&f.schedule, "schedule", "", "keep syncing, at the times of a `cron` expression")
	durationVar(flags, &f.minGap, "min-gap", time.Minute,
		"when watching, the least time between executions of the enrich policy")
}

// repetition is when to sync again: by the schedule, or with none whenever something changes.
type repetition struct {
	schedule syncer.Schedule
	minGap   time.Duration
}

// repetition checks the flags.
func (f *repeatFlags) repetition() (repetition, error) {
	if f.schedule == "" {
		return repetition{minGap: f.minGap}, nil
	}
	schedule, err := cron.MustNewParser(cronSyntax).Parse(f.schedule)
	if err != nil {
		return repetition{}, usagef("--schedule takes a cron expression such as '*/15 * * * *' or @hourly: %w", err)
	}
	if schedule.Next(time.Now()).IsZero() {
		return repetition{}, usagef("--schedule %q names no time that will ever come", f.schedule)
	}
	return repetition{schedule: schedule.Next}, nil
}
