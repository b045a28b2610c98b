package workshop

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/vugu/vugu/js"

	"walsim/web/server/room"
	"walsim/web/shell/browser"
)

// What this browser keeps across reloads. The keys name their format's version.
const (
	roomsKey = "rooms.v1"
	seatKey  = "seat.v1."
	seenKey  = "seen.v1." // when a challenge's answer was last shown outside a room, in Unix seconds
)

// recall leaves into as it is if nothing is kept.
func recall(key string, into any) {
	_ = json.Unmarshal([]byte(browser.Recall(key)), into)
}

func remember(key string, value any) {
	data, _ := json.Marshal(value) // plain data
	browser.Remember(key, string(data))
}

// ownRoom is a room that this browser facilitates.
type ownRoom struct {
	ID      string `json:"id"`
	Secret  string `json:"secret"`
	Expires int64  `json:"expires"`
}

type ownRooms []ownRoom

func recallRooms() (rooms ownRooms) {
	recall(roomsKey, &rooms)
	return slices.DeleteFunc(rooms, func(r ownRoom) bool { return r.Expires < time.Now().Unix() })
}

// rememberRoom reports whether the browser kept it.
func rememberRoom(opened room.Opened) bool {
	remember(roomsKey, append(recallRooms(), ownRoom{opened.Room.ID, opened.Secret, opened.Room.Expires}))
	return recallRooms().secretOf(opened.Room.ID) != ""
}

func forgetRoom(id string) {
	remember(roomsKey, slices.DeleteFunc(recallRooms(), func(r ownRoom) bool { return r.ID == id }))
}

func (rooms ownRooms) secretOf(id string) string {
	for _, r := range rooms {
		if r.ID == id {
			return r.Secret
		}
	}
	return ""
}

func (r ownRoom) title() string {
	opened := js.Global().Get("Date").New(float64(r.Expires-int64(room.Lifetime.Seconds())) * 1000)
	return "Back to the room that you opened on " + opened.Call("toLocaleString", "en", map[string]any{"weekday": "long", "hour": "numeric", "minute": "numeric"}).String()
}

// attendance is a participant's place in one room.
type attendance struct {
	Secret string    `json:"secret"`
	Seat   room.Seat `json:"seat"`
	// Sent are the entries so far. Each has the id at its own index in Seat.Entries.
	Sent []sent `json:"sent"`
	// Seen lists the challenges whose answer this browser has shown.
	Seen []string `json:"seen,omitempty"`
}

type sent struct {
	room.Entry
	Summary  string `json:"summary"`
	Received bool   `json:"received,omitempty"`
	Refusal  string `json:"refusal,omitempty"`
}

func (s sent) pending() bool { return !s.Received && s.Refusal == "" }
