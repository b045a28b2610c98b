package workshop

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/vugu/vugu/js"

	"walsim/web/course/challenge"
	"walsim/web/report"
	"walsim/web/server/room"
	"walsim/web/server/room/board"
	"walsim/web/shell/browser"
	"walsim/web/shell/link"
	"walsim/web/shell/race"
	"walsim/web/shell/ui"
	"walsim/web/worker/simclient"
)

// Host is the facilitator's side of a room, made to be projected.
type Host struct {
	hello         *room.Hello
	id, secret    string
	invitation    string // the link to join by
	room          room.Room
	wanted        *room.State // a change that the service has yet to confirm
	poller        poller
	caughtUp      bool // the board has all that the service had when last asked
	brief         Brief
	copied        browser.Timer
	copyNote      string
	deleteProblem string

	board board.Board
	rows  []board.Row
	run   race.Run
	trial *board.Trial // what run is running, or nil
}

func newHost(workers *simclient.Workers, hello *room.Hello, id, secret string) *Host {
	c := &Host{hello: hello, id: id, secret: secret, invitation: roomLink(id).Address()}
	c.run.Workers = workers
	if hello.Site != "" {
		c.invitation = hello.Site + roomLink(id).String()
	}
	c.run.Changed = c.ran
	return c
}

// Init starts to read the room.
func (c *Host) Init() { c.poller.start(c.hello, c.request) }

// Destroy stops the board. It is read and run again on return.
func (c *Host) Destroy() {
	c.poller.stop()
	c.run.Cancel()
}

func (c *Host) request() {
	if c.wanted != nil {
		c.sendChange()
		return
	}
	var news room.News
	call("POST", roomPath(c.id)+"/news", c.secret, c.board.Have(), &news, func(failure *room.Failure) {
		if failure == nil {
			c.caughtUp = !news.More
			c.board.Add(news)
			c.see(news.Room)
		}
		if news.More {
			c.poller.now()
		}
		c.poller.answered(failure, len(news.Seats)+len(news.Entries) > 0)
	})
}

func (c *Host) sendChange() {
	var changed room.Room
	call("PUT", roomPath(c.id), c.secret, c.wanted, &changed, func(failure *room.Failure) {
		if failure == nil || failure.Final() {
			// Entries may have come just before the change, so the standings wait for another look.
			c.wanted, c.caughtUp = nil, false
		}
		if failure == nil {
			c.see(changed)
			c.poller.now()
		}
		c.poller.answered(failure, false)
	})
}

func (c *Host) see(seen room.Room) {
	if seen.Revision > c.room.Revision {
		c.room, c.brief.Challenge = seen, challenge.Find(seen.Challenge)
	}
	c.judge()
}

func (c *Host) ran() {
	if c.run.Done() {
		c.board.Judge(c.trial, c.run.Result)
		c.trial = nil
		c.judge()
	}
}

// judge ranks what has run, and starts the next run. With none left, a closed round's standings go out.
func (c *Host) judge() {
	if c.brief.Challenge == nil || !c.poller.running() {
		return
	}
	c.rows = c.board.Rows(c.room.State)
	if c.trial == nil {
		c.trial = c.board.Next(c.brief.Challenge)
		if c.trial != nil {
			c.run.Start(simclient.RunRequest{Scenario: c.trial.Scenario})
		}
	}
	standings := board.Standings(c.rows)
	if c.trial == nil && c.caughtUp && !c.room.Open && !slices.Equal(standings, c.room.Standings) {
		c.change(func(state *room.State) { state.Standings = standings })
	}
}

func (c *Host) change(edit func(*room.State)) {
	if c.wanted == nil {
		c.wanted = new(c.room.State)
		edit(c.wanted)
		c.poller.now()
	}
}

func (c *Host) play(name string, open bool) {
	c.change(func(state *room.State) { state.Challenge, state.Open, state.Standings = name, open, nil })
}

func (c *Host) remove(row board.Row) {
	if js.Global().Call("confirm", "Remove "+row.Nickname+" from this room, for good?").Truthy() {
		c.change(func(state *room.State) { state.Removed = append(slices.Clip(state.Removed), row.Seat) })
	}
}

func (c *Host) deleteRoom() {
	if !js.Global().Call("confirm", "Delete this room, with every nickname and entry? This cannot be undone.").Truthy() {
		return
	}
	c.poller.stop()
	call("DELETE", roomPath(c.id), c.secret, nil, new(room.Room), func(failure *room.Failure) {
		const alreadyGone = 404
		if failure != nil && failure.Status != alreadyGone {
			c.deleteProblem = "The room may not have been deleted. " + failure.Message
			c.Init()
			return
		}
		forgetRoom(c.id)
		link.Link{Page: Name}.Follow()
	})
}

func (c *Host) qrAddress() string {
	return room.API + roomPath(c.id) + "/qr?link=" + url.QueryEscape(c.invitation)
}

// onLoopback reports whether the invitation leads each device to itself.
func (c *Host) onLoopback() bool {
	host := js.Global().Get("URL").New(c.invitation).Get("hostname").String()
	return host == "localhost" || host == "[::1]" || strings.HasPrefix(host, "127.")
}

func (c *Host) copyInvitation() {
	if browser.Copy(c.invitation) {
		c.copyNote = "Copied"
		c.copied.Start(3*time.Second, func() { c.copyNote = "" })
	}
}

func (c *Host) saveCSV() {
	const byteOrderMark = "\ufeff" // without it, Excel garbles nicknames
	browser.Download("walsim-room.csv", "text/csv", []byte(byteOrderMark+c.board.CSV(c.room.State, func(t *board.Trial) report.Provenance {
		plan, _ := t.Scenario.Resolve() // it has run
		from := race.ProvenanceOf(plan, plan.Shrink)
		from.Reproduce = link.Race(t.Scenario).Address()
		return from
	})))
}

func rank(row board.Row) string {
	if row.Rank == 0 {
		return ""
	}
	return strconv.Itoa(row.Rank)
}

func (c *Host) heading() string {
	state := "Closed"
	if c.room.Open {
		state = "Open"
	}
	return state + ", with " + report.Counted(int64(len(c.rows)), "participant")
}

// reveal is the answer to the prediction, which an open round keeps back.
func (c *Host) reveal() string {
	seconds := c.board.Untouched(c.brief.Challenge).Seconds
	if c.room.Open || seconds == 0 {
		return ""
	}
	text := "Untouched, it takes " + report.Seconds(seconds) + "."
	if closest := board.Closest(c.rows, seconds); closest != nil {
		text += " The closest prediction was " + report.Seconds(closest.PredictedS) + ", from " + closest.Nickname + "."
	}
	return text
}

// note is the line under a nickname. An open round keeps the choices back.
func (c *Host) note(row board.Row) string {
	var parts []string
	add := func(wanted bool, part string) {
		if wanted {
			parts = append(parts, part)
		}
	}
	add(row.PredictedS > 0 && c.room.Open, "Has predicted")
	add(row.PredictedS > 0 && !c.room.Open, "Predicted "+report.Seconds(row.PredictedS))
	if row.Best != nil {
		add(!c.room.Open, row.Best.Changes)
	}
	add(row.Waiting > 0, report.Counted(int64(row.Waiting), "scenario")+" to run")
	if row.Refusal != nil {
		add(true, "Refused: "+row.Refusal.Error())
	}
	return strings.Join(parts, " · ")
}

func challengeChoices() (choices []ui.Choice) {
	for _, c := range challenge.All() {
		choices = append(choices, ui.Choice{Value: c.Name, Title: c.Title})
	}
	return choices
}
