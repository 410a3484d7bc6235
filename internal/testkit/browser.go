package testkit

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"
)

// Browser is a headless Chromium.
type Browser struct {
	tb  testing.TB
	ctx context.Context //nolint:containedctx // It is chromedp's handle on the browser.
}

// NewBrowser starts the Chromium on PATH, which is kept off the network but for what it is told to open.
func NewBrowser(tb testing.TB) *Browser {
	tb.Helper()
	var path string
	var err error
	for _, name := range []string{"chromium", "google-chrome", "chromium-browser"} {
		if path, err = exec.LookPath(name); err == nil {
			break
		}
	}
	Need(tb, "Chromium on PATH", err)
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.WindowSize(1280, 900), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, stopClock := context.WithTimeout(context.Background(), 10*time.Minute)
	ctx, stopProcess := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	tb.Cleanup(func() { closeTab(); stopProcess(); stopClock() })
	return &Browser{tb, ctx}
}

// Do runs steps that must succeed.
func (b *Browser) Do(steps ...chromedp.Action[chromedp.Void]) {
	b.tb.Helper()
	require.NoError(b.tb, chromedp.Do(b.ctx, steps...))
}

// Open loads a page.
func (b *Browser) Open(url string) { b.tb.Helper(); b.Do(chromedp.Navigate(url)) }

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
	for began := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		if holds, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](condition)); err == nil && holds {
			return
		}
		if time.Since(began) > time.Minute {
			text, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("document.body.innerText"))
			require.FailNow(b.tb, "waited in vain for "+condition, text)
		}
	}
}

// AwaitPanels waits until every panel of the dashboard is drawn, and one holds the text.
func (b *Browser) AwaitPanels(text string) {
	b.tb.Helper()
	b.Await(fmt.Sprintf(`!document.querySelector("[aria-busy], .loading") && !!document.querySelector("section") && document.querySelector("#panels").textContent.includes(%q)`, text))
}
