// Package roomtest is a client of the room service, for tests.
package roomtest

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"testing"

	"walsim/web/server/room"
)

// Challenge is the one that Open's rooms start with.
const Challenge = "disk-budget"

// Key is a host's key, for a service that a test starts.
const Key = "a-key-for-tests-only"

// Client calls one service.
type Client struct {
	T    testing.TB
	Site string // ends in a slash
	Key  string // the host's, if it is needed
	Do   func(*http.Request) (*http.Response, error)
}

// Try makes a request. A body of []byte goes as it is. A refusal is a *room.Failure.
func Try[Reply any](c Client, method, path, secret string, body any) (reply Reply, err error) {
	data, raw := body.([]byte)
	if !raw && body != nil {
		data, err = json.Marshal(body)
		if err != nil {
			return reply, err
		}
	}
	request, err := http.NewRequest(method, c.Site+room.API+path, bytes.NewReader(data))
	if err != nil {
		return reply, err
	}
	request.Header.Set("Authorization", "Bearer "+secret)
	response, err := c.Do(request)
	if err != nil {
		return reply, err
	}
	data, err = io.ReadAll(response.Body)
	err = errors.Join(err, response.Body.Close())
	if err != nil {
		return reply, err
	}
	if response.StatusCode != http.StatusOK {
		failure := &room.Failure{Status: response.StatusCode}
		return reply, errors.Join(failure, json.Unmarshal(data, failure))
	}
	return reply, json.Unmarshal(data, &reply)
}

// Must makes a request that must succeed.
func Must[Reply any](c Client, method, path, secret string, body any) Reply {
	c.T.Helper()
	reply, err := Try[Reply](c, method, path, secret, body)
	if err != nil {
		c.T.Fatalf("%s %s: %v", method, path, err)
	}
	return reply
}

// Refused makes a request that must fail with a status and a message.
func (c Client) Refused(status int, method, path, secret string, body any) {
	c.T.Helper()
	_, err := Try[json.RawMessage](c, method, path, secret, body)
	if failure, ok := errors.AsType[*room.Failure](err); !ok || failure.Status != status || failure.Message == "" {
		c.T.Errorf("%s %s: got %#v (%v), want status %d", method, path, failure, err, status)
	}
}

// Room is a room, as its facilitator has it.
type Room struct {
	Client
	room.Room
	Path, Secret string
	Have         room.Have
}

// Open opens a room.
func (c Client) Open() *Room {
	c.T.Helper()
	opened := Must[room.Opened](c, "POST", "rooms", c.Key, room.State{Challenge: Challenge, Open: true})
	return &Room{c, opened.Room, "rooms/" + opened.Room.ID, opened.Secret, room.Have{}}
}

// Change changes the room's state.
func (r *Room) Change(edit func(*room.State)) {
	r.T.Helper()
	edit(&r.State)
	r.Room = Must[room.Room](r.Client, "PUT", r.Path, r.Secret, r.State)
}

// Delete deletes the room.
func (r *Room) Delete() {
	r.T.Helper()
	Must[room.Room](r.Client, "DELETE", r.Path, r.Secret, nil)
}

// News reads all that is new since the last call.
func (r *Room) News() (all room.News) {
	r.T.Helper()
	for more := true; more; {
		news := Must[room.News](r.Client, "POST", r.Path+"/news", r.Secret, r.Have)
		for _, seat := range news.Seats {
			r.Have[seat.ID] = 0
		}
		for _, entry := range news.Entries {
			r.Have[entry.Seat] |= 1 << entry.Number
		}
		all.Seats, all.Entries, more = append(all.Seats, news.Seats...), append(all.Entries, news.Entries...), news.More
	}
	return all
}

// Participant is a seat, as its owner has it.
type Participant struct {
	room.Seat
	In     *Room
	Secret string
}

// TryJoin joins with a new secret.
func (r *Room) TryJoin(nickname string) (Participant, error) {
	hello, err := Try[room.Hello](r.Client, "GET", "hello", "", nil)
	if err != nil {
		return Participant{}, err
	}
	seat, err := Try[room.Seat](r.Client, "PUT", r.Path+"/seat", hello.Secret, room.Seat{Nickname: nickname})
	return Participant{seat, r, hello.Secret}, err
}

// Join is a TryJoin that must succeed.
func (r *Room) Join(nickname string) Participant {
	r.T.Helper()
	p, err := r.TryJoin(nickname)
	if err != nil {
		r.T.Fatalf("joining as %q: %v", nickname, err)
	}
	return p
}

// Path is that of one of the participant's entries.
func (p Participant) Path(number int) string { return p.In.Path + "/entries/" + p.Entries[number] }

// TrySend sends an entry.
func (p Participant) TrySend(number int, entry room.Entry) (room.Received, error) {
	return Try[room.Received](p.In.Client, "PUT", p.Path(number), p.Secret, entry)
}

// Send is a TrySend that must succeed.
func (p Participant) Send(number int, entry room.Entry) room.Received {
	p.In.T.Helper()
	return Must[room.Received](p.In.Client, "PUT", p.Path(number), p.Secret, entry)
}

// Prediction is an entry for Challenge.
func Prediction(seconds float64) room.Entry {
	return room.Entry{Challenge: Challenge, PredictedS: seconds}
}
