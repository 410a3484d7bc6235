package cli

import (
	"bytes"
	"errors"
	"fmt"
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/analytics/report"
	"recs/internal/base/advice"
	"recs/internal/lists/recommend"
	"recs/internal/storage"
)

func TestAnErrorNamesFlagsByEveryPath(t *testing.T) {
	const want = "read a.xlsx: give --sheet Orders"
	failure := fmt.Errorf("read a.xlsx: %w", advice.Errorf("give %s", advice.Set("sheet", "Orders")))
	paths := map[string]func(out *printer){
		"a failure":     func(out *printer) { reportFailure(out.stderr, new(cobra.Command), failure) },
		"a usage error": func(out *printer) { reportFailure(out.stderr, new(cobra.Command), asUsage(failure)) },
		"a note":        func(out *printer) { out.notef("Left out: %v", failure) },
		"a line":        func(out *printer) { out.linef("%s", failure) },
		"a cell": func(out *printer) {
			reasons := newTable("reason")
			reasons.addRow(failure)
			out.table(reasons)
		},
		"a rejected row": func(out *printer) {
			shop := fileShop{out: out}
			shop.noteRejected("a.xlsx", 2, failure)
		},
		"the log": func(out *printer) {
			logger := newLogger(out, false)
			logger.Warn().Err(failure).Msg("trouble")
		},
	}
	for name, show := range paths {
		var printed bytes.Buffer
		show(&printer{stdout: &printed, stderr: &printed})
		assert.Contains(t, printed.String(), want, name)
	}
}

func TestAnErrorInAResultIsWordedInJSON(t *testing.T) {
	type finding struct {
		Reason error `json:"reason"`
	}
	findings := []finding{{Reason: advice.Errorf("give %s", advice.Named("sheet"))}, {Reason: nil}}
	var printed bytes.Buffer
	out := printer{stdout: &printed}
	require.NoError(t, out.jsonLine(findings))
	assert.JSONEq(t, `[{"reason": "give --sheet"}, {"reason": null}]`, printed.String())
}

func TestAFailureChoosesTheExitCode(t *testing.T) {
	const seeHelp = "See `sync --help`.\n"
	for _, c := range []struct {
		err    error
		code   int
		stderr string
	}{
		{err: errors.New("it broke"), code: exitFailed, stderr: "recs: it broke\n"},
		{err: errors.New("a\x1b[2Jb\nc"), code: exitFailed, stderr: "recs: a [2Jb\nc\n"},
		{err: fmt.Errorf("a: %w", usagef("b")), code: exitUsage, stderr: "recs: a: b\n" + seeHelp},
		{err: exitError(exitRejected), code: exitRejected, stderr: ""},
		{err: exitError(exitFailed), code: exitFailed, stderr: ""},
	} {
		var stderr bytes.Buffer
		code := reportFailure(&stderr, &cobra.Command{Use: "sync"}, c.err)
		assert.Equal(t, c.code, code, c.err)
		assert.Equal(t, c.stderr, stderr.String())
	}
}

func TestAFeaturesBadRequestIsAUsageError(t *testing.T) {
	for _, sentinel := range []error{report.ErrBadRequest, report.ErrUnknownReport, recommend.ErrBadRequest} {
		assert.True(t, isUsage(fmt.Errorf("%w: more", sentinel)), sentinel)
	}
	assert.False(t, isUsage(storage.ErrNotInstalled))
}

func TestOnlyACommandThatCanWaitOffersTo(t *testing.T) {
	var fromSync, fromImport bytes.Buffer
	reportFailure(&fromSync, newSyncCommand(&Env{}), storage.ErrBusy)
	reportFailure(&fromImport, newImportCommand(&Env{}), storage.ErrBusy)
	assert.Contains(t, fromSync.String(), "--wait says how long")
	assert.NotContains(t, fromImport.String(), "--wait")
}
