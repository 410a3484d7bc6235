package cli_test

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/cli"
)

// The exit codes that the manual promises.
const (
	exitDone     = 0
	exitFailed   = 1
	exitUsage    = 2
	exitRejected = 3
)

type outcome struct {
	code   int
	stdout string
	stderr string
}

// run runs a command line in a folder that holds o.csv, bad.csv and the given recs.yaml. No cluster can be reached.
func run(ctx context.Context, t *testing.T, yaml, line string) outcome {
	t.Helper()
	dir := t.TempDir()
	t.Chdir(dir)
	writeFile(t, "o.csv", "order_id,product_id\n1,A\n1,B\n")
	writeFile(t, "bad.csv", "order_id,product_id\n1,A\n1,B\n,C\n")
	writeFile(t, "recs.yaml", yaml)
	variables := map[string]string{
		"HOME":           dir,
		"RECS_LOCAL_DIR": filepath.Join(dir, "node"),
		"RECS_URL":       "http://127.0.0.1:1",
	}
	var stdout, stderr bytes.Buffer
	env := &cli.Env{Stdout: &stdout, Stderr: &stderr, Getenv: func(name string) string { return variables[name] }}
	code := cli.Run(ctx, env, strings.Fields(line))
	return outcome{code: code, stdout: stdout.String(), stderr: stderr.String()}
}

// check runs a command line only as far as the checks of its flags: any work fails at once.
func check(t *testing.T, yaml, line string) outcome {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	return run(ctx, t, yaml, line)
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
}

func TestExitCodesAndStreams(t *testing.T) {
	for line, want := range map[string]outcome{
		"--help":                     {code: exitDone, stdout: "Getting started:"},
		"--version":                  {code: exitDone, stdout: "recs version"},
		"setup --print":              {code: exitDone, stdout: "recs-order-items"},
		"local status --json":        {code: exitDone, stdout: `{"url":"","running":false}`},
		"recommend A --file o.csv":   {code: exitDone, stdout: "bought_together"},
		"import o.csv --dry-run":     {code: exitDone, stdout: "2 would be imported", stderr: "o.csv: orders"},
		"import none.csv":            {code: exitFailed, stderr: "none.csv"},
		"sink":                       {code: exitUsage, stderr: "See `recs --help`."},
		"rules list --all":           {code: exitUsage, stderr: "See `recs rules list --help`."},
		"import bad.csv --dry-run":   {code: exitRejected, stdout: "1 rejected", stderr: "bad.csv line 4"},
		"recommend A --file bad.csv": {code: exitRejected, stdout: "bought_together", stderr: "left out: 1;"},
		"export --file bad.csv":      {code: exitRejected, stdout: `{"product_id":"A"`, stderr: "left out: 1;"},
	} {
		got := run(t.Context(), t, "", line)
		assert.Equal(t, want.code, got.code, line)
		assertHolds(t, got.stdout, want.stdout, line)
		assertHolds(t, got.stderr, want.stderr, line)
	}
}

// assertHolds asserts that a stream holds a text, or with no text that it is empty.
func assertHolds(t *testing.T, stream, text, line string) {
	t.Helper()
	if text == "" {
		assert.Empty(t, stream, line)
	} else {
		assert.Contains(t, stream, text, line)
	}
}

func TestMistakesAreRefusedBeforeAnyWork(t *testing.T) {
	for line, want := range map[string]string{
		"import":                              "import needs a file",
		"import orders":                       "import orders needs a file",
		"import o.csv --decimal ;":            `--decimal is . or , and not ";"`,
		"import o.csv --date-format dd/mm":    "such as '%d/%m/%Y %H:%M', and not \"dd/mm\"",
		"import o.csv --column Ticket":        `--column takes ROLE=NAME, not "Ticket"`,
		"import o.csv --timezone Mars":        "Mars",
		"import o.csv bad.csv --follow":       "--follow takes one log file of events",
		"import orders o.csv --follow":        "--follow takes one log file of events",
		"setup --shards 0":                    "it takes a whole number from 1 up",
		"setup --replicas some":               "it takes a whole number from 0 up",
		"sync --wait soon":                    `invalid argument "soon" for "--wait"`,
		"sync --window 30m":                   `invalid argument "30m" for "--window"`,
		"sync --ranking best":                 `--ranking "best" is not one of`,
		"sync --schedule daily":               "--schedule takes a cron expression",
		"serve --retention 6m":                `invalid argument "6m" for "--retention"`,
		"serve --cache-size -1":               "sizes and rates cannot be negative",
		"delete":                              "say what to delete",
		"delete k3x9qa":                       "name an import with --import k3x9qa",
		"delete --until 6m":                   "--until: ",
		"replay --since yesterdays":           "yesterdays",
		"report":                              "report needs one of overview",
		"report profit":                       `"profit"; the reports are`,
		"report searches mugs":                "report takes one name",
		"report searches --format xml":        `--format is table, csv or json, not "xml"`,
		"export --format table":               `--format is ndjson or csv, not "table"`,
		"export --file .":                     "--file and --catalog each take one file",
		"recommend A --limit 5000":            "limit",
		"rules add pin":                       "add needs a kind (pin, hide or block) and a product's id",
		"forget 1 2":                          "forget needs one customer's id",
		"local":                               "local needs up, down or status",
		"status --prefix Shop":                `--prefix "Shop" must be`,
		"status --username me":                "give both RECS_USERNAME and RECS_PASSWORD",
		"status --config none.yaml":           "none.yaml",
		"recently-viewed 1042 --limit plenty": `invalid argument "plenty"`,
	} {
		result := check(t, "", line)
		assert.Equal(t, exitUsage, result.code, line)
		assert.Contains(t, result.stderr, want, line)
		assert.Empty(t, result.stdout, line)
	}
}
