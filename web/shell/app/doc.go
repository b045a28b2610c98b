// Package app is the page's shell: the header, the routes and the address.
//
// # Adding a page
//
// A page is a package under web/pages, a line in routes.go and one in allpages. It holds:
//
//   - Components, each a NAME.vugu of markup and a NAME.go with its struct. "./build.sh
//     generate" makes their Go code, which is committed. A .vugu file
//     imports packages in a <script type="application/x-go"> at its end.
//   - One .css file, which the build finds. Use the tokens and classes of web/shell/ui/ui.css,
//     and begin your own class names with the package's.
//   - Any files for the site's root, in a folder named public.
//
// Its browser tests go in web/e2e, under the build constraint !js, which chromedp needs.
// The generator fails on a NAME_test package beside a .vugu file.
//
// A page's Open gets the address on arrival and after Back or Forward. The page writes its
// state there with link.Link's Push and Replace. Vugu calls a component's Init before its
// first render, Compute before each, and Destroy when it leaves the page: cancel jobs there.
//
// # Components
//
// There is one thread, and no callback may block. The page renders again after an event
// handler, a worker's message, a browser.Timer and a browser.Await; anything else calls
// browser.Refresh. A render changes only what differs, and an element keeps its focus for as
// long as its tag, id and first class stay. A component with state belongs in a field of its
// owner, placed by <vg-comp expr="&c.field">; one made by a tag, as <ui:Select>, should have none.
// Users' text goes in vg-content or an attribute, and never in a vugu.HTML.
//
// Whatever moves is a ui.Picture, which draws without a render. A race.Run runs a scenario
// in the worker, and a race.Player plays it. The shell makes the tab's simclient.Workers
// once, and hands them to each page. Other work is an rpc.Job, declared in simclient
// and handled in web/worker/simworker, or in a folder wasm/NAMEworker, which the build makes a
// program of its own that loads only when an rpc.Client names it.
//
// Components import github.com/vugu/vugu/js and never syscall/js, so that they build natively,
// and no engine code but leaf packages, so that nothing is simulated on the main thread.
// Addresses are relative, files come through browser.Glue, and nothing is asked of another host.
package app
