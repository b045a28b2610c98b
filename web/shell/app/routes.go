package app

import (
	"slices"

	"github.com/vugu/vugu"

	"walsim/web/shell/link"
	"walsim/web/worker/simclient"
)

// Page is what a route shows. It is made on the first visit, and kept.
type Page interface {
	vugu.Builder
	// Open shows the state that a link holds. An error says why it cannot, as a clause that follows "because".
	Open(link.Link) error
}

// Dialog is what the Embed button opens.
type Dialog interface {
	vugu.Builder
	Toggle()
	IsShown() bool
}

// Makers make pages, by their names.
type Makers map[string]func(*simclient.Workers) Page

// Program is what one of the programs under wasm/ holds.
type Program struct {
	Pages  Makers
	Dialog func(*simclient.Workers) Dialog // nil if it holds only one page
}

type route struct {
	name  string // a link's Page
	title string // in the header; a route without one shows no header
}

// routes are in the header's order. The first is the one that an empty address opens, and the site's name leads to.
// The programs under wasm/ make the pages, so that each holds only its own.
var routes = []route{
	{"essay", "The power fails. Where is your $10?"},
	labRoute,
	{"lessons", "Lessons"},
	{"proposals", "Proposals"},
	{"accuracy", "Accuracy"},
	{"yours", "Your database"},
	{"workshop", "Workshop"},
	{"embed", ""},
}

// labRoute is what a fragment that names no page opens.
var labRoute = route{"lab", "Lab"}

func findRoute(name string) (route, bool) {
	at := slices.IndexFunc(routes, func(r route) bool { return r.name == name })
	if at < 0 {
		return labRoute, false
	}
	return routes[at], true
}
