package cli_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/cli"
)

var update = flag.Bool("update", false, "write docs/commands.md")

func eachCommand(parent *cobra.Command, visit func(*cobra.Command)) {
	visit(parent)
	for _, child := range parent.Commands() {
		eachCommand(child, visit)
	}
}

func TestCommandReferenceIsCurrent(t *testing.T) {
	const path = "../../docs/commands.md"
	var page strings.Builder
	page.WriteString("# Commands\n\n`make docs` makes this page from the commands' help. " +
		"Every command but `demo` takes the flags of `recs`.\n")
	eachCommand(cli.NewRoot(&cli.Env{}), func(command *cobra.Command) {
		about := command.Long
		if about == "" {
			about = command.Short + "."
		}
		use := strings.TrimSuffix(command.UseLine(), " [flags]")
		fmt.Fprintf(&page, "\n## %s\n\n```text\n%s\n\n%s\n\n%s\n", command.CommandPath(), use, about, command.Example)
		if flags := command.LocalFlags().FlagUsages(); flags != "" {
			page.WriteString("\n" + flags)
		}
		page.WriteString("```\n")
	})
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(page.String()), 0o600))
	}
	written, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, page.String(), string(written), "run `make docs`")
}

func TestEveryCommandHasExamplesWithRealFlags(t *testing.T) {
	root := cli.NewRoot(&cli.Env{})
	eachCommand(root, func(command *cobra.Command) {
		require.NotEmpty(t, command.Example, command.CommandPath())
		for line := range strings.Lines(command.Example) {
			_, arguments, _ := strings.Cut(line, "recs ")
			named, words, err := root.Find(strings.Fields(arguments))
			require.NoError(t, err, line)
			for _, word := range words {
				if name, isFlag := strings.CutPrefix(word, "--"); isFlag {
					assert.NotNil(t, named.Flag(name), "%s in %s", word, line)
				}
			}
		}
	})
}
