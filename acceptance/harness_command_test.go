package acceptance_test

import (
	"context"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/cli"
)

// The exit codes of the manual, other than 0.
const (
	exitFailed   = 1
	exitUsage    = 2
	exitRejected = 3
)

// outcome is how a command ended.
type outcome struct {
	code           int
	stdout, stderr string
}

func (s *shop) run(arguments ...string) outcome {
	return s.runWith(s.t.Context(), "", arguments...)
}

// runWith runs a command in this process, unless there is a built binary to run.
func (s *shop) runWith(ctx context.Context, stdin string, arguments ...string) outcome {
	if builtBinary != "" || s.ownProcesses {
		return s.runInOwnProcess(ctx, stdin, arguments)
	}
	var stdout, stderr syncBuffer
	env := &cli.Env{
		Stdin:  strings.NewReader(stdin),
		Stdout: &stdout,
		Stderr: &stderr,
		Getenv: func(name string) string { return s.env[name] },
	}
	code := cli.Run(ctx, env, arguments)
	return outcome{code: code, stdout: stdout.String(), stderr: stderr.String()}
}

func (s *shop) runInOwnProcess(ctx context.Context, stdin string, arguments []string) outcome {
	var stdout, stderr syncBuffer
	command := s.command(s.binary(), arguments...)
	command.Stdin = strings.NewReader(stdin)
	command.Stdout = &stdout
	command.Stderr = &stderr
	require.NoError(s.t, command.Start())
	stopWatching := context.AfterFunc(ctx, func() { _ = command.Process.Signal(syscall.SIGTERM) })
	defer stopWatching()
	_ = command.Wait()
	return outcome{code: command.ProcessState.ExitCode(), stdout: stdout.String(), stderr: stderr.String()}
}

// ok runs a command that must succeed, and returns its JSON.
func (s *shop) ok(arguments ...string) gjson.Result {
	s.t.Helper()
	result := s.run(with(arguments, "--json")...)
	require.Zero(s.t, result.code, "recs %v: %s%s", arguments, result.stderr, result.stdout)
	return gjson.Parse(result.stdout)
}

// fails runs a command that must end with the code, and returns its stderr.
func (s *shop) fails(code int, arguments ...string) string {
	s.t.Helper()
	result := s.run(arguments...)
	require.Equal(s.t, code, result.code, "recs %v: %s%s", arguments, result.stderr, result.stdout)
	return result.stderr
}

// refused runs a command that must be a usage mistake, and returns its stderr. One that keeps running is stopped.
func (s *shop) refused(line string) string {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), 2*time.Second)
	defer cancel()
	result := s.runWith(ctx, "", strings.Fields(line)...)
	assert.Equal(s.t, exitUsage, result.code, "recs %s: %s", line, result.stderr)
	return result.stderr
}

// with is a command's arguments followed by some more. It leaves the first as they are.
func with(arguments []string, more ...string) []string {
	return slices.Concat(arguments, more)
}

// load imports a text, and returns the import's JSON.
func (s *shop) load(content string, flags ...string) gjson.Result {
	s.t.Helper()
	return s.ok(with([]string{"import", s.file("input.txt", content)}, flags...)...)
}

// recommended is the list that `recommend` gives.
func (s *shop) recommended(arguments ...string) gjson.Result {
	s.t.Helper()
	return s.ok(with([]string{"recommend"}, arguments...)...).Get("recommendations")
}

// partners is a product's list without fillers, as "id:count id:count".
func (s *shop) partners(product string, flags ...string) string {
	s.t.Helper()
	return spelt(s.recommended(with([]string{product, "--no-fallback"}, flags...)...))
}

// report is a report's JSON.
func (s *shop) report(arguments ...string) gjson.Result {
	s.t.Helper()
	return s.ok(with([]string{"report"}, arguments...)...)
}

// rows is a report's rows, as "key:count key:count".
func (s *shop) rows(arguments ...string) string {
	s.t.Helper()
	return spelt(s.report(arguments...).Get("rows"), "key", "count")
}
