package cli_test

import (
	"io"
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
	writeFile(t, path, yaml)
	return parsed(t, variables, append(strings.Fields(line), "--config", path), flag)
}

// parsed is configured for a command line that finds its own configuration.
func parsed(t *testing.T, variables map[string]string, arguments []string, flag string) (string, error) {
	t.Helper()
	getenv := func(name string) string { return variables[name] }
	root := cli.NewRoot(&cli.Env{Stdout: io.Discard, Stderr: io.Discard, Getenv: getenv})
	eachCommand(root, func(command *cobra.Command) {
		command.RunE = func(*cobra.Command, []string) error { return nil }
	})
	root.SetArgs(arguments)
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

func TestAFlagBeatsAVariableWhichBeatsTheFile(t *testing.T) {
	variables := map[string]string{"RECS_MIN_COUNT": "3", "RECS_HIDE": "C,D", "RECS_PREFIX": ""}
	for _, c := range []struct {
		yaml             string
		variables        map[string]string
		line, flag, want string
	}{
		{line: "sync", flag: "min-count", want: "1"},
		{yaml: "min-count: 2", line: "sync", flag: "min-count", want: "2"},
		{yaml: "min-count: 2", variables: variables, line: "sync", flag: "min-count", want: "3"},
		{yaml: "min-count: 2", variables: variables, line: "sync --min-count 1", flag: "min-count", want: "1"},
		{yaml: "hide: [A, B]", variables: variables, line: "sync", flag: "hide", want: "[C,D]"},
		{yaml: "hide: [A, B]", variables: variables, line: "sync --hide E", flag: "hide", want: "[E]"},
		{yaml: "prefix: shop", variables: variables, line: "sync", flag: "prefix", want: "shop"},
		{yaml: "cloud-id: x", line: "sync --url http://127.0.0.1:1", flag: "cloud-id", want: ""},
	} {
		got, err := configured(t, c.yaml, c.variables, c.line, c.flag)
		require.NoError(t, err, c)
		assert.Equal(t, c.want, got, c)
	}
}

func TestTheFileIsReadAsItWasTyped(t *testing.T) {
	for _, c := range []struct{ yaml, flag, want string }{
		{yaml: "hide: [00417, 1e3, no]", flag: "hide", want: "[00417,1e3,no]"},
		{yaml: "Min_Count: 2", flag: "min-count", want: "2"},
		{yaml: "min-count:", flag: "min-count", want: "1"},
		{yaml: "column: {product: SKU, order: Ticket}", flag: "column", want: "[order=Ticket,product=SKU]"},
		{yaml: "# Nothing yet.", flag: "prefix", want: "recs"},
	} {
		got, err := configured(t, c.yaml, nil, "import o.csv", c.flag)
		require.NoError(t, err, c)
		assert.Equal(t, c.want, got, c)
	}
}

func TestAMistakeInTheFileIsNamed(t *testing.T) {
	for yaml, want := range map[string]string{
		"prefx: shop":           `recs.yaml: "prefx" is not a setting`,
		"yes: true":             `recs.yaml: "yes" is not a setting`,
		"- url":                 "recs.yaml: it must hold keys and values",
		"url: [":                "recs.yaml: yaml: ",
		"prefix: [a, b]":        "recs.yaml: prefix: it takes one value",
		"events: {feilds: {}}":  "feilds",
		"events: {index: [hi]}": `recs.yaml: events: the type "hi"`,
		"pins: [{four: MUG}]":   "four",
	} {
		_, err := configured(t, yaml, nil, "sync", "prefix")
		assert.ErrorContains(t, err, want)
	}
}

func TestDrasticFlagsAreNeverLeftStanding(t *testing.T) {
	variables := map[string]string{"RECS_YES": "true", "RECS_FORCE": "true", "RECS_REPLACE": "true"}
	for line, flag := range map[string]string{
		"teardown":     "yes",
		"delete":       "yes",
		"sync":         "force",
		"import o.csv": "replace",
	} {
		got, err := configured(t, "", variables, line, flag)
		require.NoError(t, err, line)
		assert.Equal(t, "false", got, line)
	}
}

func TestTheNearestFileIsTheOnlyOneRead(t *testing.T) {
	t.Chdir(t.TempDir())
	variables := map[string]string{"HOME": "home"}
	prefix := func(arguments ...string) string {
		got, err := parsed(t, variables, append(arguments, "status"), "prefix")
		require.NoError(t, err)
		return got
	}

	writeFile(t, "home/.config/recs/recs.yaml", "prefix: home")
	assert.Equal(t, "home", prefix())

	writeFile(t, "xdg/recs/recs.yaml", "prefix: xdg")
	variables["XDG_CONFIG_HOME"] = "xdg"
	assert.Equal(t, "xdg", prefix())

	writeFile(t, "recs.yaml", "verbose: true")
	assert.Equal(t, "recs", prefix())

	writeFile(t, "variable.yaml", "prefix: variable")
	variables["RECS_CONFIG"] = "variable.yaml"
	assert.Equal(t, "variable", prefix())

	writeFile(t, "flag.yaml", "prefix: flag")
	assert.Equal(t, "flag", prefix("--config", "flag.yaml"))
}
