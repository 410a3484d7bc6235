package status

import (
	"fmt"
	"slices"
	"time"

	"recs/internal/base/advice"
	"recs/internal/storage/install"
)

// problems are what is wrong with a shop, in the order in which it was found.
type problems struct {
	messages []string
	spell    advice.Spelling
}

func (p *problems) addf(format string, values ...any) {
	p.messages = append(p.messages, fmt.Sprintf(format, values...))
}

// addError says each failure once, since an outage makes several parts fail alike.
func (p *problems) addError(err error) {
	message := advice.Word(err, p.spell)
	if !slices.Contains(p.messages, message) {
		p.messages = append(p.messages, message)
	}
}

// age is in whole seconds. It is 0 for a time that is unknown or still to come.
func (r reader) age(since time.Time) time.Duration {
	if since.IsZero() {
		return 0
	}
	return max(r.now.Sub(since).Round(time.Second), 0)
}

func (r reader) checkInstallation(found *problems) {
	if err := install.CheckRevision(r.state.installed.Revision); err != nil {
		found.addError(err)
	}
	if r.state.installed.NeedsMigration() {
		found.addf("the upgrade of what an older recs stored is not finished; `recs setup` finishes it")
	}
}

func (r reader) checkLastSync(found *problems) {
	newestFirst := r.state.checkpoint.Runs
	if len(newestFirst) > 0 && newestFirst[0].Error != "" {
		found.addf("the last sync failed: %s", newestFirst[0].Error)
	}
}

func (r reader) checkLags(stages []Stage, found *problems) {
	for _, stage := range stages {
		lag := time.Duration(stage.LagSeconds) * time.Second
		if lag > r.limits.MaxLag {
			found.addf("the %s stage is %s behind; %s", stage.Name, lag, stage.remedy())
		}
	}
}

func (s Stage) remedy() string {
	if s.Name == summariesStage {
		return "`recs serve` catches up, as does the next import of events"
	}
	return "is `recs sync` or `recs serve` running?"
}

// checkAge passes over a kind of record of which the shop has none.
func (r reader) checkAge(kind string, newest time.Time, found *problems) {
	age := r.age(newest)
	if r.limits.MaxAge > 0 && age > r.limits.MaxAge {
		found.addf("the newest %s is %s old; have they stopped arriving?", kind, age)
	}
}
