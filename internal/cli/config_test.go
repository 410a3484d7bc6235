package cli_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/cli"
)

// configured gives the value that a flag has when its command is about to run.
func configured(t *testing.T, yaml string, variables map[string]string, line, flag string) (string, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "recs.yaml")
	require.NoError(t, os.WriteFile(path, []byte(yaml), 0o600))
	getenv := func(name string) string { return variables[name] }
	root := cli.NewRoot(&cli.Env{Stdout: io.Discard, Stderr: io.Discard, Getenv: getenv})
	eachCommand(root, func(command *cobra.Command) {
		command.RunE = func(*cobra.Command, []string) error { return nil }
	})
	root.SetArgs(append(strings.Fields(line), "--config", path))
	command, err := root.ExecuteContextC(t.Context())
	return command.Flag(flag).Value.String(), err
}

func TestStandingValuesReachOnlyTheCommandsThatTheyAreFor(t *testing.T) {
	ndjson := map[string]string{"RECS_FORMAT": "ndjson"}
	for _, c := range []struct {
		yaml             string
		variables        map[string]string
		line, flag, want string
	}{
		{yaml: "format: ndjson", line: "report searches", flag: "format", want: "table"},
		{yaml: "format: ndjson", line: "facets query", flag: "format", want: "table"},
		{variables: ndjson, line: "report searches", flag: "format", want: "table"},
		{variables: ndjson, yaml: "format: csv", line: "report searches", flag: "format", want: "csv"},
		{variables: ndjson, yaml: "format: csv", line: "export", flag: "format", want: "ndjson"},
		{yaml: "format: table", line: "export", flag: "format", want: "ndjson"},
		{yaml: "format: csv", line: "export", flag: "format", want: "csv"},
		{yaml: "limit: 5000", line: "report searches", flag: "limit", want: "5000"},
		{yaml: "limit: 5000", line: "recommend A", flag: "limit", want: "10"},
		{yaml: "limit: 5000", line: "export", flag: "limit", want: "10"},
		{yaml: "limit: 5000", line: "recently-viewed 1", flag: "limit", want: "10"},
		{yaml: "limit: 100", line: "recommend A", flag: "limit", want: "100"},
		{yaml: "since: 7d", line: "report searches", flag: "since", want: "7d"},
		{yaml: "since: 7d", line: "replay", flag: "since", want: ""},
		{yaml: "schedule: '@hourly'", line: "sync", flag: "schedule", want: "@hourly"},
		{yaml: "json: true", line: "report searches --format csv", flag: "json", want: "false"},
		{yaml: "json: true", line: "report searches", flag: "json", want: "true"},
	} {
		got, err := configured(t, c.yaml, c.variables, c.line, c.flag)
		require.NoError(t, err, c)
		assert.Equal(t, c.want, got, c)
	}
}

func TestAStandingValueThatNoCommandTakesIsAnError(t *testing.T) {
	for yaml, want := range map[string]string{
		"format: xml":     `recs.yaml: format: no command takes "xml"`,
		"limit: 20000":    `recs.yaml: limit: no command takes "20000"`,
		"limit: few":      "recs.yaml: limit",
		"format: [table]": "recs.yaml: format",
	} {
		_, err := configured(t, yaml, nil, "export", "format")
		assert.ErrorContains(t, err, want)
	}
}
