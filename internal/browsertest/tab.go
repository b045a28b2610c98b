//go:build !js

package browsertest

import (
	"context"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"walsim/internal/testtool"
)

// Tab is a page in a browser profile of its own, 1440 by 900 pixels and light.
type Tab struct {
	// Context takes any chromedp call that Tab lacks.
	Context context.Context
	t       testing.TB
	world   runtime.ExecutionContextID // 0 unless it stands for a frame

	mutex    sync.Mutex
	problems []string
	expected []string
}

// LANHost leads to this machine, but gives a page no secure context, like an address on a LAN.
const LANHost = "lan.test"

var browser context.Context

func startBrowser(t testing.TB) context.Context {
	path := testtool.Chromium(t)
	shared.browser.Do(func() {
		options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path),
			chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
			chromedp.Flag("host-resolver-rules", "MAP "+LANHost+" 127.0.0.1"), chromedp.Flag("no-proxy-server", true),
			chromedp.Flag("no-sandbox", os.Geteuid() == 0))
		allocator, closeAllocator := chromedp.NewExecAllocator(context.Background(), options...)
		ctx, closeBrowser := chromedp.NewContext(allocator)
		shared.cleanups = append(shared.cleanups, closeAllocator, closeBrowser)
		browser = ctx
	})
	if err := chromedp.Do(browser); err != nil {
		t.Fatalf("starting Chromium: %v", err)
	}
	return browser
}

// Open loads the site at a fragment, which may be empty, and waits for it to run.
func Open(t testing.TB, fragment string) *Tab {
	t.Helper()
	tab := NewTab(t)
	tab.Load(SiteURL(t) + fragment)
	return tab
}

// NewTab opens an empty tab, which closes with the test.
func NewTab(t testing.TB) *Tab {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(startBrowser(t), chromedp.WithNewBrowserContext())
	tab := &Tab{Context: ctx, t: t}
	messages, requests := chromedp.Console(ctx), chromedp.Events(ctx, network.RequestWillBeSent)
	var watchers sync.WaitGroup
	watchers.Go(func() {
		for message, err := range messages {
			// Go writes a panic with console.log.
			if err == nil && (message.Type == "error" || message.IsException() || strings.HasPrefix(message.Text, "panic")) {
				tab.report("console: " + message.String())
			}
		}
	})
	watchers.Go(func() {
		for request, err := range requests {
			if err == nil && isRemote(request.Request.URL) {
				tab.report("request to another host: " + request.Request.URL)
			}
		}
	})
	t.Cleanup(func() {
		closeTab()
		watchers.Wait()
		for _, problem := range tab.problems {
			if !slices.ContainsFunc(tab.expected, func(text string) bool { return strings.Contains(problem, text) }) {
				t.Error(problem)
			}
		}
	})
	tab.Resize(1440, 900)
	tab.Prefer("light", false)
	return tab
}

func isRemote(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && parsed.Host != "" && !slices.Contains([]string{"127.0.0.1", "localhost", LANHost}, parsed.Hostname())
}

func (tab *Tab) report(problem string) {
	tab.mutex.Lock()
	defer tab.mutex.Unlock()
	tab.problems = append(tab.problems, problem)
}

// ExpectError lets console errors that contain the text pass.
func (tab *Tab) ExpectError(text string) { tab.expected = append(tab.expected, text) }

// Run performs a chromedp action that must succeed in time.
func Run[T any](tab *Tab, action chromedp.Action[T]) T {
	tab.t.Helper()
	ctx, cancel := context.WithTimeout(tab.Context, patience)
	defer cancel()
	value, err := chromedp.Run(ctx, action)
	if err != nil {
		tab.t.Fatal(err)
	}
	return value
}

// Call sends a DevTools command that must succeed.
func Call[P, R any](tab *Tab, command cdp.Command[P, R], params P) R {
	tab.t.Helper()
	reply, err := chromedp.Call(tab.Context, command, params)
	if err != nil {
		tab.t.Fatal(err)
	}
	return reply
}

// Eval gives the value of a JavaScript expression, or of the promise that it makes.
func Eval[T any](tab *Tab, expression string) T {
	tab.t.Helper()
	return Run(tab, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise, tab.inWorld))
}

func (tab *Tab) inWorld(p *runtime.EvaluateParams) { p.ContextID = tab.world }
