package cli

import (
	"fmt"

	"github.com/spf13/pflag"
)

// typedFlags says, for each flag of the running command, whether it was typed on the command
// line. pflag's Changed cannot: it is also set for values from variables and recs.yaml.
type typedFlags map[string]bool

// noteTyped must run before applyStandingValues.
func noteTyped(flags *pflag.FlagSet) typedFlags {
	typed := make(typedFlags)
	flags.VisitAll(func(flag *pflag.Flag) { typed[flag.Name] = flag.Changed })
	return typed
}

// has panics on a flag that the command lacks, so that a misspelt rule cannot pass for one that is met.
func (t typedFlags) has(name string) bool {
	typed, exists := t[name]
	if !exists {
		panic(fmt.Sprintf("the command has no flag --%s", name))
	}
	return typed
}

// flagRule names flags that have no effect in some circumstance.
type flagRule struct {
	applies      bool
	circumstance string
	flags        []string
}

// noEffect makes a rule. circumstance ends the sentence "--FLAG has no effect ...", as "without --file" does.
func noEffect(applies bool, circumstance string, flags ...string) flagRule {
	return flagRule{applies: applies, circumstance: circumstance, flags: flags}
}

// refuse gives a usage error for the first typed flag that has no effect. A value
// from a variable or recs.yaml serves many commands, so it is never refused.
func (t typedFlags) refuse(rules ...flagRule) error {
	for _, rule := range rules {
		for _, name := range rule.flags {
			if t.has(name) && rule.applies {
				return usagef("--%s has no effect %s", name, rule.circumstance)
			}
		}
	}
	return nil
}

// flagsOf names the flags that add defines.
func flagsOf(add func(*pflag.FlagSet)) []string {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	add(flags)
	var names []string
	flags.VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	return names
}
