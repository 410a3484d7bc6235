package testkit

import (
	"context"
	"fmt"
	"os"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"
)

const axeVariable = "RECS_TEST_AXE"

// seriousViolations gives a line for each element that axe-core faults as serious or critical.
const seriousViolations = `axe.run({ resultTypes: ["violations"] }).then(({ violations }) => violations
	.filter(({ impact }) => impact === "serious" || impact === "critical")
	.flatMap(({ id, nodes }) => nodes.map((node) => id + ": " + node.html + "\n" + node.failureSummary)))`

// Axe is the source of axe-core, the accessibility checker.
type Axe string

// LoadAxe reads the axe.min.js that RECS_TEST_AXE names.
func LoadAxe(tb testing.TB) Axe {
	tb.Helper()
	source, err := os.ReadFile(os.Getenv(axeVariable))
	Need(tb, fmt.Sprintf("%s to name axe-core's axe.min.js", axeVariable), err)
	return Axe(source)
}

// Prefer has the open page take a colour scheme, "light" or "dark", and waits until the page has been told.
func (b *Browser) Prefer(scheme string) {
	b.tb.Helper()
	media := emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	}
	b.Do(chromedp.Func(func(ctx context.Context, tab *chromedp.Target) error {
		_, err := cdp.Call(ctx, tab, emulation.SetEmulatedMedia, media)
		return err
	}))
	b.Run(`await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))`)
}

// Violations are the serious faults of accessibility in the open page.
func (b *Browser) Violations(axe Axe) []string {
	b.tb.Helper()
	if !b.Holds(`"axe" in window`) {
		b.Run(string(axe))
	}
	found, err := chromedp.Run(b.ctx, chromedp.Evaluate[[]string](seriousViolations, chromedp.EvalAwaitPromise))
	require.NoError(b.tb, err)
	return found
}
