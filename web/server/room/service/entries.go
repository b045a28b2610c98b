package service

import (
	"bytes"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/google/uuid"
	"golang.org/x/text/unicode/norm"

	"walsim/web/server/room"
)

// join gives a secret the seat that it already has, or else a new one.
func (s *service) join(r *http.Request) (*room.Seat, error) {
	asked, err := readBody[room.Seat](r, room.MaxEntryBytes)
	if err != nil {
		return nil, err
	}
	nickname := strings.Join(strings.Fields(asked.Nickname), " ")
	if !isNickname(nickname) {
		return nil, refuse(http.StatusBadRequest, "A nickname is 1 to %d visible characters.", room.MaxNickname)
	}
	if !isID(secretOf(r)) {
		return nil, refuse(http.StatusForbidden, "Joining needs a secret from this service.")
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	in, seat, err := s.seatOf(r)
	if err != nil || seat != nil {
		return seat, err
	}
	keys, err := s.Store.Keys(in.prefix())
	if err != nil {
		return nil, err
	}
	seats := slices.DeleteFunc(keys, func(key string) bool { return strings.Contains(key[len(in.prefix()):], "/") })
	if len(seats) >= room.MaxSeats {
		return nil, refuse(http.StatusConflict, "This room is full: it holds %d participants.", room.MaxSeats)
	}
	if err := s.checkFree(nickname, seats); err != nil {
		return nil, err
	}
	seat = &room.Seat{ID: fingerprint(in.ID, secretOf(r)), Nickname: nickname, JoinedMs: s.Now().UnixMilli()}
	for range room.MaxEntries {
		seat.Entries = append(seat.Entries, uuid.NewString())
	}
	return seat, save(s.Store, in, in.seatKey(seat.ID), seat)
}

// checkFree refuses a nickname that reads like that of one of the seats with these keys.
func (s *service) checkFree(nickname string, seats []string) error {
	read := asRead(nickname)
	for _, key := range seats {
		other, err := s.nicknameAt(key)
		if err != nil {
			return err
		}
		if other.written != "" && strings.EqualFold(other.read, read) {
			return refuse(http.StatusConflict, "Someone in this room is already called “%s”. Pick another nickname.", other.written)
		}
	}
	return nil
}

// takenName is a seat's nickname, as it was written and as asRead gives it.
type takenName struct{ written, read string }

// nicknameAt is empty for a seat that is listed but not yet readable.
func (s *service) nicknameAt(key string) (takenName, error) {
	if name, known := s.nicknames[key]; known {
		return name, nil
	}
	seat, err := load[room.Seat](s.Store, key)
	if err != nil || seat == nil {
		return takenName{}, err
	}
	if len(s.nicknames) >= room.MaxRooms*room.MaxSeats { // so some are of rooms that have ended
		clear(s.nicknames)
	}
	s.nicknames[key] = takenName{seat.Nickname, asRead(seat.Nickname)}
	return s.nicknames[key], nil
}

// asRead drops what the eye cannot see: invisible characters, and how an accent is encoded.
func asRead(nickname string) string {
	visible := strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cf, unicode.Variation_Selector) {
			return -1
		}
		return r
	}, nickname)
	return strings.Join(strings.Fields(norm.NFKC.String(visible)), " ")
}

// isNickname allows the joiners that emoji and some scripts need, but nothing that steers the text around it.
func isNickname(text string) bool {
	return utf8.RuneCountInString(text) <= room.MaxNickname && strings.ContainsFunc(asRead(text), unicode.IsGraphic) &&
		!strings.ContainsFunc(text, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) })
}

// seatOf gives a nil seat for a secret that has not joined.
func (s *service) seatOf(r *http.Request) (*storedRoom, *room.Seat, error) {
	in, err := s.roomOf(r)
	if err != nil {
		return nil, nil, err
	}
	seat, err := load[room.Seat](s.Store, in.seatKey(fingerprint(in.ID, secretOf(r))))
	return in, seat, err
}

// submit stores an entry once. Sent again, even after its round, it gets the same answer.
func (s *service) submit(r *http.Request) (*room.Received, error) {
	entry, err := readEntry(r)
	if err != nil {
		return nil, err
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	in, seat, err := s.seatOf(r)
	if err != nil {
		return nil, err
	}
	if seat == nil {
		return nil, refuse(http.StatusUnauthorized, "Join the room first.")
	}
	id := r.PathValue("entry")
	number := slices.Index(seat.Entries, id)
	if number < 0 || entry.Withdraws != "" && !slices.Contains(seat.Entries[:number], entry.Withdraws) {
		return nil, refuse(http.StatusForbidden, "That is not one of your %d entries.", room.MaxEntries)
	}
	key := in.entryKey(seat.ID, number)
	earlier, err := load[room.Received](s.Store, key)
	switch {
	case err != nil:
		return nil, err
	case earlier != nil && same(earlier.Entry, entry):
		return earlier, nil
	case earlier != nil:
		return nil, refuse(http.StatusConflict, "Another of your tabs sent an entry in its place. Submit it again.")
	case slices.Contains(in.Removed, seat.ID):
		return nil, refuse(http.StatusForbidden, "The facilitator has removed you from this room.")
	case !in.Open || entry.Challenge != in.Challenge:
		return nil, refuse(http.StatusConflict, "It arrived after the round had closed.")
	case entry.PredictedS > 0 && slices.Contains(in.Revealed, entry.Challenge):
		return nil, refuse(http.StatusConflict, "It arrived after the answer had been shown.")
	}
	received := &room.Received{ID: id, Seat: seat.ID, Number: number, AtMs: s.Now().UnixMilli(), Entry: entry}
	return received, save(s.Store, in, key, received)
}

func readEntry(r *http.Request) (room.Entry, error) {
	entry, err := readBody[room.Entry](r, room.MaxEntryBytes)
	parts := 0
	for _, has := range []bool{entry.PredictedS != 0, entry.Scenario != nil, entry.Withdraws != ""} {
		if has {
			parts++
		}
	}
	switch {
	case err != nil:
	case parts != 1:
		err = refuse(http.StatusBadRequest, "An entry is one prediction, scenario or withdrawal.")
	case entry.PredictedS < 0 || entry.PredictedS > room.MaxPredictedS:
		err = refuse(http.StatusBadRequest, "A prediction is more than 0 and at most %d seconds.", room.MaxPredictedS)
	}
	return entry, err
}

// same compares entries as they are stored, whatever their spacing was.
func same(a, b room.Entry) bool {
	first, _ := json.Marshal(a) // both were read from JSON
	second, _ := json.Marshal(b)
	return bytes.Equal(first, second)
}
