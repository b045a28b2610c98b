package workshop

import (
	"time"

	"github.com/vugu/vugu/js"

	"walsim/web/server/room"
	"walsim/web/shell/browser"
)

// poller makes one request at a time, and slows down in a tab that is left alone.
type poller struct {
	every time.Duration
	// request must lead to a call of answered.
	request func()
	// problem is why the last request failed.
	problem string

	timer    browser.Timer
	busy     bool      // a request is under way
	again    bool      // another follows it at once
	active   time.Time // of the last press or news
	started  time.Time // of the last request
	unlisten func()    // nil once stopped
}

func (p *poller) start(hello *room.Hello, request func()) {
	p.every, p.request = time.Duration(hello.PollS*float64(time.Second)), request
	p.unlisten = browser.Listen(browser.Document(), "pointerdown", func(js.Value) {
		p.active = time.Now()
		if time.Since(p.started) > p.every+patience {
			p.now()
		}
	})
	p.now()
}

func (p *poller) running() bool { return p.unlisten != nil }

// now makes a request at once, or straight after the one under way.
func (p *poller) now() {
	p.active = time.Now()
	p.poll()
}

func (p *poller) poll() {
	p.again = p.busy
	if !p.busy && p.running() {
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
	case !p.running():
	case p.again:
		p.poll()
	case time.Since(p.active) > room.Idle:
		p.timer.Start(room.IdlePoll, p.poll)
	default:
		p.timer.Start(p.every, p.poll)
	}
}

func (p *poller) stop() {
	p.timer.Stop()
	if p.running() {
		p.unlisten()
		p.unlisten = nil
	}
}
