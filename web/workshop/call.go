package workshop

import (
	"encoding/json"
	"net/url"
	"strings"
	"time"

	"github.com/vugu/vugu/js"

	"walsim/web/browser"
	"walsim/web/room"
)

const patience = 15 * time.Second

// call makes one request of the service. The body, which may be nil, and the reply
// are package room's types. It is fetch, since net/http would swell the page.
func call(method, path, secret string, body, reply any, done func(*room.Failure)) {
	silence := &room.Failure{Message: "The room service does not answer."}
	if !strings.HasPrefix(js.Global().Get("location").Get("protocol").String(), "http") {
		done(silence)
		return
	}
	options := js.ValueOf(map[string]any{"method": method})
	// Vugu's Set takes no js.Value.
	js.Global().Get("Reflect").Call("set", options, "signal", js.Global().Get("AbortSignal").Call("timeout", patience.Milliseconds()))
	if secret != "" {
		options.Set("headers", map[string]any{"Authorization": "Bearer " + secret})
	}
	if body != nil {
		data, _ := json.Marshal(body) // plain data
		options.Set("body", string(data))
	}
	browser.Await(js.Global().Call("fetch", room.API+path, options), func(response js.Value, err error) {
		if err != nil {
			done(silence)
			return
		}
		browser.Await(response.Call("text"), func(text js.Value, err error) {
			// What is not the service's JSON may be a captive portal's page, and is no verdict.
			refusal := &room.Failure{Status: response.Get("status").Int()}
			switch data := []byte(text.String()); {
			case err == nil && refusal.Status == 200 && json.Unmarshal(data, reply) == nil:
				done(nil)
			case err == nil && json.Unmarshal(data, refusal) == nil && refusal.Message != "":
				done(refusal)
			default:
				done(silence)
			}
		})
	})
}

func roomPath(id string) string { return "rooms/" + url.PathEscape(id) }

// poller makes one request at a time, and slows down in a tab that is left alone.
type poller struct {
	every time.Duration
	// request must lead to a call of answered.
	request func()
	// problem is why the last request failed.
	problem string

	timer           browser.Timer
	busy, again     bool
	active, started time.Time
	unlisten        func() // nil once stopped
}

func (p *poller) start(hello *room.Hello, request func()) {
	p.every, p.request = time.Duration(hello.PollS*float64(time.Second)), request
	p.unlisten = browser.Listen(browser.Document(), "pointerdown", func(js.Value) {
		if p.active = time.Now(); time.Since(p.started) > p.every+patience {
			p.now()
		}
	})
	p.now()
}

// now makes a request at once, or straight after the one under way.
func (p *poller) now() {
	p.active = time.Now()
	p.poll()
}

func (p *poller) poll() {
	if p.again = p.busy; !p.busy && p.unlisten != nil {
		p.timer.Stop()
		p.busy, p.started = true, time.Now()
		p.request()
	}
}

// answered plans the next request, even for a room that is not found: KV may be slow to show a new one.
func (p *poller) answered(failure *room.Failure, news bool) {
	p.busy, p.problem = false, ""
	if news {
		p.active = time.Now()
	}
	switch {
	case failure == nil:
	case failure.Final():
		p.problem = failure.Message
	default:
		p.problem = failure.Message + " Trying again…"
	}
	switch {
	case p.unlisten == nil:
	case p.again:
		p.poll()
	case time.Since(p.active) > room.Idle:
		p.timer.Start(room.IdlePoll, p.poll)
	default:
		p.timer.Start(p.every, p.poll)
	}
}

func (p *poller) stop() {
	if p.timer.Stop(); p.unlisten != nil {
		p.unlisten()
		p.unlisten = nil
	}
}
