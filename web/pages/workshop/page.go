// Package workshop is the page for challenges: alone, as a room's facilitator, or as a participant.
//
// It works over plain HTTP, so it uses nothing that needs a secure context.
package workshop

import (
	"errors"
	"net/url"
	"strings"

	"walsim/web/course/challenge"
	"walsim/web/server/room"
	"walsim/web/shell/browser"
	"walsim/web/shell/dom"
	"walsim/web/shell/link"
	"walsim/web/worker/simclient"
)

// Name is the page's name in a link. Its view is a challenge, and its parameter "room" a room.
const Name = "workshop"

// Page shows one of the lobby, a Desk, a Host and a Guest.
type Page struct {
	workers *simclient.Workers

	hello   *room.Hello // nil until the service has answered
	absent  bool        // it did not
	retry   browser.Timer
	opening bool
	key     string // the host's, which is never stored
	problem string

	desk  *Desk
	host  *Host
	guest *Guest
	// attended is the room last joined, which goes on sending while another page shows.
	attended *Guest
	roomID   string
	address  link.Link
}

// New makes the page.
func New(workers *simclient.Workers) *Page { return &Page{workers: workers} }

// Open shows what a link holds.
func (c *Page) Open(address link.Link) error {
	c.desk, c.host, c.guest, c.problem = nil, nil, nil, ""
	c.address, c.roomID = address, address.Params.Get("room")
	if c.roomID != "" || address.View == "" {
		c.greet()
		return nil
	}
	chosen := challenge.Find(address.View)
	if chosen == nil {
		return errors.New("it names a challenge that this walsim does not have")
	}
	var err error
	c.desk, err = newDesk(c.workers, chosen, address.Scenario, nil)
	return err
}

// Destroy stops looking for the service.
func (c *Page) Destroy() { c.retry.Stop() }

// greet looks for the service, unless it is known, and then enters the link's room.
func (c *Page) greet() {
	c.retry.Stop()
	if c.hello != nil {
		c.absent = false
		c.enter()
		return
	}
	hello := new(room.Hello)
	call("GET", "hello", "", nil, hello, func(failure *room.Failure) {
		if c.hello != nil {
			return
		}
		c.absent = failure != nil || hello.Secret == ""
		if !c.absent {
			c.hello = hello
			c.enter()
		} else if c.roomID != "" {
			c.retry.Start(room.EdgePoll, c.greet)
		}
	})
}

func (c *Page) enter() {
	if c.roomID == "" {
		return
	}
	if secret := recallRooms().secretOf(c.roomID); secret != "" {
		c.host = newHost(c.workers, c.hello, c.roomID, secret)
		return
	}
	if c.attended == nil || c.attended.id != c.roomID {
		if c.attended != nil {
			c.attended.poller.stop()
		}
		c.attended = newGuest(c.workers, c.hello, c.roomID, c.address.Scenario)
	}
	c.guest = c.attended
}

func (c *Page) needs(opening room.Opening) bool { return c.hello != nil && c.hello.Opening == opening }

func (c *Page) openRoom(first *challenge.Challenge) {
	key := strings.TrimSpace(c.key)
	if c.needs(room.OpenWithKey) && !room.IsKey(key) {
		c.problem = "Opening a room here needs the host's key. Enter all of it first."
		dom.Focus("#room-key")
		return
	}
	c.opening, c.problem = true, ""
	opened := new(room.Opened)
	call("POST", "rooms", key, room.State{Challenge: first.Name, Open: true}, opened, func(failure *room.Failure) {
		c.opening = false
		if failure != nil {
			c.problem = failure.Message
		} else if rememberRoom(*opened) {
			roomLink(opened.Room.ID).Follow()
		} else {
			c.problem = "This browser keeps no data for this site, so a reload would lose the room. Allow site data, and try again."
		}
	})
}

func roomLink(id string) link.Link { return link.Link{Page: Name, Params: url.Values{"room": {id}}} }

func soloLink(c *challenge.Challenge) link.Link { return link.Link{Page: Name, View: c.Name} }
