package testkit

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"
)

const (
	browserLife = 10 * time.Minute
	awaitLimit  = time.Minute
	awaitEvery  = 10 * time.Millisecond
)

// Browser is a headless Chromium.
type Browser struct {
	tb  testing.TB
	ctx context.Context //nolint:containedctx // It is chromedp's handle on the browser.
}

// NewBrowser starts the Chromium on PATH, which is kept off the network but for what it is told to open.
func NewBrowser(tb testing.TB) *Browser {
	tb.Helper()
	path, err := findChromium()
	Need(tb, "Chromium on PATH", err)

	ctx, stopClock := context.WithTimeout(context.Background(), browserLife)
	tb.Cleanup(stopClock)
	ctx, stopProcess := chromedp.NewExecAllocator(ctx, chromiumOptions(path)...)
	tb.Cleanup(stopProcess)
	ctx, closeTab := chromedp.NewContext(ctx)
	tb.Cleanup(closeTab)
	return &Browser{tb: tb, ctx: ctx}
}

// NewTab opens a blank tab, which shares the browser's storage. A page must have been opened first.
func (b *Browser) NewTab(tb testing.TB) *Browser {
	tb.Helper()
	ctx, closeTab := chromedp.NewContext(b.ctx)
	tb.Cleanup(closeTab)
	return &Browser{tb: tb, ctx: ctx}
}

// Run runs statements in the page, and waits for what they await.
func (b *Browser) Run(statements string) {
	b.tb.Helper()
	script := "(async () => {" + statements + "\n})().then(() => true)"
	_, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](script, chromedp.EvalAwaitPromise))
	require.NoError(b.tb, err)
}

func findChromium() (string, error) {
	// Ubuntu 24.04 lets Chrome make its sandbox, but not the Chromium that GitHub's runners have beside it.
	names := []string{"google-chrome", "chromium", "chromium-browser"}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("there is none of %v", names)
}

func chromiumOptions(path string) []chromedp.ExecAllocatorOption {
	options := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]),
		chromedp.ExecPath(path),
		chromedp.WindowSize(1280, 900),
		chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	)
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	return options
}

// Do runs steps that must succeed.
func (b *Browser) Do(steps ...chromedp.Action[chromedp.Void]) {
	b.tb.Helper()
	require.NoError(b.tb, chromedp.Do(b.ctx, steps...))
}

// Open loads a page.
func (b *Browser) Open(url string) {
	b.tb.Helper()
	b.Do(chromedp.Navigate(url))
}

// Holds evaluates a condition in the page.
func (b *Browser) Holds(condition string) bool {
	b.tb.Helper()
	holds, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](condition))
	require.NoError(b.tb, err)
	return holds
}

// Await waits for a condition, across navigations.
func (b *Browser) Await(condition string) {
	b.tb.Helper()
	deadline := time.Now().Add(awaitLimit)
	for time.Now().Before(deadline) {
		// An evaluation fails while the browser is between two pages.
		holds, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](condition))
		if err == nil && holds {
			return
		}
		time.Sleep(awaitEvery)
	}
	shown, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("document.body.innerText"))
	require.FailNow(b.tb, "waited in vain for "+condition, shown)
}

// AwaitPanels waits until every panel of the dashboard is drawn, and one holds the text.
func (b *Browser) AwaitPanels(text string) {
	b.tb.Helper()
	const drawn = `!document.querySelector("[aria-busy], .loading") && !!document.querySelector("section")`
	b.Await(fmt.Sprintf(`%s && document.querySelector("#panels").textContent.includes(%q)`, drawn, text))
}
