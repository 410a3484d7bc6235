package cli

import (
	"math"

	"github.com/spf13/cobra"
)

// needs is like cobra.RangeArgs, with a message that says what the arguments are.
func needs(what string, least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, arguments []string) error {
		if len(arguments) < least || len(arguments) > most {
			return usagef("%s needs %s", cmd.Name(), what)
		}
		return nil
	}
}

func needsOne(what string) cobra.PositionalArgs {
	return needs(what, 1, 1)
}

func needsOneOrMore(what string) cobra.PositionalArgs {
	return needs(what, 1, math.MaxInt)
}
