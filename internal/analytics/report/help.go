package report

import (
	"fmt"
	"strings"

	"recs/internal/base/period"
)

// Help says what the option does and which reports it is for, so that no front door need list them.
func (o Option) Help() string {
	switch o {
	case OptionLimit:
		refusing := namesWhere(func(d Definition) bool { return !d.Accepts(o) })
		return "the number of rows; not for " + eitherOf(refusing)
	case OptionInterval:
		return fmt.Sprintf("for %s: %s; %s picks one", eitherOf(o.TakenBy()), eitherOf(period.Intervals), autoInterval)
	case OptionBy:
		return splitsHelp()
	}
	return ""
}

func splitsHelp() string {
	var parts []string
	for _, d := range Definitions {
		if d.Accepts(OptionBy) {
			parts = append(parts, fmt.Sprintf("for %s: %s %s", d.Name, d.split.effect, eitherOf(d.split.choices)))
		}
	}
	return strings.Join(parts, "; ")
}
