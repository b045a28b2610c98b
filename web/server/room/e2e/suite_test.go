//go:build !js

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"reflect"
	"strings"
	"testing"

	"github.com/google/uuid"

	"walsim/web/server/room"
	"walsim/web/server/room/roomtest"
)

func TestTheSuiteOnWalsimServe(t *testing.T) { suite(t, serve(t).Client) }

func TestTheSuiteOnMiniflare(t *testing.T) {
	client := miniflare(t).Client
	for _, key := range []string{"", client.Key + "x"} {
		client.Refused(403, "POST", "rooms", key, room.State{Challenge: roomtest.Challenge})
	}
	suite(t, client)
}

func suite(t *testing.T, client roomtest.Client) {
	for name, test := range map[string]func(*testing.T, *roomtest.Room){
		"ids and secrets are random uuids":     testIDs,
		"only the facilitator changes a room":  testFacilitator,
		"only its author changes an entry":     testAuthor,
		"a deleted room is gone":               testDeleting,
		"a nickname has one holder":            testNicknames,
		"a shown answer ends predictions":      testRevealed,
		"a retry makes no duplicate":           testRetries,
		"a closed round takes nothing new":     testClosing,
		"bad input is refused and not stored":  testBadInput,
		"text comes back as it was sent":       testText,
		"the QR code is only of a room's link": testQR,
		"another site opens no room":           testOtherSite,
		"a class at once loses nothing":        func(t *testing.T, in *roomtest.Room) { testCrowd(t, in, 12) },
	} {
		t.Run(name, func(t *testing.T) {
			client.T = t
			test(t, client.Open())
		})
	}
}

func testIDs(t *testing.T, in *roomtest.Room) {
	p, other := in.Join("a"), in.Open()
	seen := map[string]bool{}
	for _, text := range append([]string{in.ID, in.Secret, other.ID, other.Secret, p.Secret}, p.Entries...) {
		if id, err := uuid.Parse(text); err != nil || id.Version() != 4 || seen[text] {
			t.Errorf("%q: %v", text, err)
		}
		seen[text] = true
	}
	if len(p.Entries) != room.MaxEntries {
		t.Errorf("%d entries", len(p.Entries))
	}
}

func testFacilitator(t *testing.T, in *roomtest.Room) {
	for _, secret := range []string{"", in.ID, in.Join("a").Secret, in.Open().Secret} {
		in.Refused(403, "PUT", in.Path, secret, room.State{Revision: 1, Challenge: "patches"})
		in.Refused(403, "POST", in.Path+"/news", secret, room.Have{})
		in.Refused(403, "DELETE", in.Path, secret, nil)
	}
	stale := in.State
	in.Change(func(state *room.State) { state.Challenge = "patches" })
	in.Refused(409, "PUT", in.Path, in.Secret, stale)
	seen := roomtest.Must[map[string]any](in.Client, "GET", in.Path+"?seen=1", "", nil)
	if seen["challenge"] != "patches" || seen["revision"] != 2.0 || seen["facilitator"] != nil {
		t.Errorf("participants see %v", seen)
	}
	if unchanged := roomtest.Must[room.Room](in.Client, "GET", in.Path+"?seen=2", "", nil); unchanged.Revision != 0 {
		t.Errorf("sent again: %+v", unchanged)
	}
}

func testDeleting(t *testing.T, in *roomtest.Room) {
	p, other := in.Join("a"), in.Open()
	p.Send(0, roomtest.Prediction(1))
	other.Join("a")
	in.Delete()
	in.Refused(404, "GET", in.Path, "", nil)
	in.Refused(404, "PUT", p.Path(1), p.Secret, roomtest.Prediction(1))
	if news := other.News(); len(news.Seats) != 1 {
		t.Errorf("another room has %+v", news)
	}
}

func testNicknames(t *testing.T, in *roomtest.Room) {
	in.Join("Zoé B")
	for _, nickname := range []string{"Zoé B", " zoÉ  b", "Zoe\u0301 B", "Zo\u200bé B"} {
		in.Refused(409, "PUT", in.Path+"/seat", uuid.NewString(), room.Seat{Nickname: nickname})
	}
	in.Join("Zoe B")
	if seats := in.News().Seats; len(seats) != 2 {
		t.Errorf("%+v", seats)
	}
}

func testRevealed(_ *testing.T, in *roomtest.Room) {
	in.Change(func(state *room.State) { state.Open = false })
	in.Change(func(state *room.State) { state.Open = true })
	p := in.Join("a")
	in.Refused(409, "PUT", p.Path(0), p.Secret, roomtest.Prediction(1))
	p.Send(0, room.Entry{Challenge: in.Challenge, Scenario: []byte(`{}`)})
	in.Change(func(state *room.State) { state.Challenge = "patches" })
	p.Send(1, room.Entry{Challenge: "patches", PredictedS: 1})
}

func testAuthor(t *testing.T, in *roomtest.Room) {
	author, other := in.Join("author"), in.Join("other")
	withdrawal := room.Entry{Challenge: in.Challenge, Withdraws: author.Send(0, roomtest.Prediction(5)).ID}
	for _, number := range []int{0, 1} {
		in.Refused(403, "PUT", author.Path(number), other.Secret, roomtest.Prediction(6))
		in.Refused(401, "PUT", author.Path(number), in.Secret, roomtest.Prediction(6))
	}
	in.Refused(403, "PUT", other.Path(1), other.Secret, withdrawal)
	in.Refused(403, "PUT", in.Path+"/entries/"+uuid.NewString(), author.Secret, roomtest.Prediction(6))
	author.Send(1, withdrawal)
	if entries := in.News().Entries; len(entries) != 2 || entries[0].PredictedS != 5 || entries[1].Withdraws != entries[0].ID {
		t.Errorf("%+v", entries)
	}
}

func testRetries(t *testing.T, in *roomtest.Room) {
	p, entry := in.Join("a"), room.Entry{Challenge: in.Challenge, Scenario: []byte(`{"version": 1}`)}
	if again := roomtest.Must[room.Seat](in.Client, "PUT", in.Path+"/seat", p.Secret, p.Seat); !reflect.DeepEqual(again, p.Seat) {
		t.Errorf("joined as %+v, and then as %+v", p.Seat, again)
	}
	if first, second := p.Send(0, entry), p.Send(0, entry); !reflect.DeepEqual(first, second) {
		t.Errorf("%+v, and then %+v", first, second)
	}
	in.Refused(409, "PUT", p.Path(0), p.Secret, roomtest.Prediction(1))
	if news := in.News(); len(news.Seats) != 1 || len(news.Entries) != 1 {
		t.Errorf("%+v", news)
	}
	p.Send(room.MaxEntries-1, entry)
	if news := in.News(); len(news.Seats) != 0 || len(news.Entries) != 1 || news.Entries[0].Number != room.MaxEntries-1 {
		t.Errorf("later: %+v", news)
	}
}

func testClosing(_ *testing.T, in *roomtest.Room) {
	p := in.Join("a")
	p.Send(0, roomtest.Prediction(1))
	in.Refused(409, "PUT", p.Path(1), p.Secret, room.Entry{Challenge: "patches", PredictedS: 1})
	in.Change(func(state *room.State) { state.Open = false })
	in.Refused(409, "PUT", p.Path(1), p.Secret, roomtest.Prediction(2))
	p.Send(0, roomtest.Prediction(1)) // whose first answer may have been lost
	in.Change(func(state *room.State) { state.Open, state.Removed = true, []string{p.ID} })
	in.Refused(403, "PUT", p.Path(1), p.Secret, roomtest.Prediction(2))
}

func testBadInput(t *testing.T, in *roomtest.Room) {
	p := in.Join("a")
	for _, nickname := range []string{"", " \t", "\u200d", "\u200b \u200b", "\ufe0f", "a\x00", "a\u202eb", strings.Repeat("é", room.MaxNickname+1)} {
		in.Refused(400, "PUT", in.Path+"/seat", uuid.NewString(), room.Seat{Nickname: nickname})
	}
	in.Refused(403, "PUT", in.Path+"/seat", "", room.Seat{Nickname: "a"})
	for _, body := range []string{"", "{", "[]", "{}", `{"predicted_s": -1}`, `{"predicted_s": 1e9}`, `{"predicted_s": 1, "scenario": {}}`} {
		in.Refused(400, "PUT", p.Path(0), p.Secret, []byte(body))
	}
	in.Refused(413, "PUT", p.Path(0), p.Secret, room.Entry{Scenario: fmt.Appendf(nil, "%q", strings.Repeat("x", room.MaxEntryBytes))})
	in.Refused(400, "POST", "rooms", in.Key, room.State{Challenge: "<b>"})
	for _, id := range []string{uuid.NewString(), in.ID[:20], strings.Repeat("x", 600)} {
		in.Refused(404, "GET", "rooms/"+id, "", nil)
	}
	if news := in.News(); len(news.Seats) != 1 || len(news.Entries) != 0 {
		t.Errorf("%+v", news)
	}
}

func testText(t *testing.T, in *roomtest.Room) {
	for _, nickname := range []string{`<b>"x"</b>&amp;`, "=1+1", "<null>", "復旧 🐘", strings.Repeat("é", room.MaxNickname)} {
		in.Join(nickname)
		if got := in.News().Seats[0].Nickname; got != nickname {
			t.Errorf("%q came back as %q", nickname, got)
		}
	}
}

// fetch gives the status, media type and body of an answer that is not JSON.
func fetch(t *testing.T, client roomtest.Client, method, path string, header http.Header) string {
	t.Helper()
	request, _ := http.NewRequest(method, client.Site+path, nil)
	request.Header = header
	response, err := client.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	body, _ := io.ReadAll(response.Body)
	return fmt.Sprint(response.StatusCode, " ", response.Header.Get("Content-Type"), " ", string(body))
}

func testQR(t *testing.T, in *roomtest.Room) {
	link := url.QueryEscape(in.Site + "#v=1&page=workshop&room=" + in.ID)
	if got := fetch(t, in.Client, "GET", room.API+in.Path+"/qr?link="+link, http.Header{}); !strings.HasPrefix(got, "200 image/svg+xml <svg") || !strings.HasSuffix(got, "</svg>") {
		t.Error(got)
	}
	in.Refused(400, "GET", in.Path+"/qr?link=elsewhere", "", nil)
}

func testOtherSite(t *testing.T, in *roomtest.Room) {
	if got := fetch(t, in.Client, "POST", room.API+"rooms", http.Header{"Sec-Fetch-Site": {"cross-site"}}); !strings.HasPrefix(got, "403") {
		t.Error(got)
	}
}
