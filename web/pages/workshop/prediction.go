package workshop

import (
	"math"
	"slices"
	"strings"
	"time"

	"walsim/engine/config"
	"walsim/web/report"
	"walsim/web/server/room"
)

// readSeconds gives 0 for text that is no prediction. A comma marks thousands
// where it can, as in "1,200", and otherwise decimals, as a phone's keypad may insist.
func readSeconds(text string) float64 {
	times := config.Domain{Type: config.Real, Counts: "s", Max: math.MaxFloat64}
	guess, err := times.Parse(text)
	if err != nil {
		guess, _ = times.Parse(strings.Replace(text, ",", ".", 1))
	}
	if guess.Number > room.MaxPredictedS {
		return 0
	}
	return guess.Number
}

func (c *Desk) predict() {
	seconds := readSeconds(c.guess)
	if seconds == 0 {
		c.guessProblem = "Give a number of seconds, above 0 and up to a day."
		return
	}
	if c.guest == nil {
		c.predictedS = seconds
	} else if !c.guest.predict(seconds) {
		return // the form now says why
	}
	c.reveal()
}

// reveal shows the answer, after which a room takes no prediction from this browser.
func (c *Desk) reveal() {
	c.revealed = true
	if c.guest == nil {
		remember(seenKey+c.challenge.Name, time.Now().Unix())
		return
	}
	c.guest.update(func() {
		if !slices.Contains(c.guest.Seen, c.challenge.Name) {
			c.guest.Seen = append(c.guest.Seen, c.challenge.Name)
		}
	})
}

// tooLate says why no prediction can be made, if so.
func (c *Desk) tooLate() string {
	if c.guest == nil {
		return ""
	}
	return c.guest.tooLate()
}

func (c *Desk) answer() string {
	text := "Untouched, it takes " + report.Seconds(c.beforeS) + "."
	switch {
	case c.guest != nil:
		return text + " " + c.guest.predictionNote()
	case c.predictedS > 0:
		return text + " You predicted " + report.Seconds(c.predictedS) + "."
	}
	return text
}

// predict reports whether the prediction is on its way.
func (c *Guest) predict(seconds float64) bool {
	c.reload() // another tab may have shown the answer
	if c.tooLate() != "" {
		return false
	}
	c.submit(room.Entry{PredictedS: seconds}, "Prediction: "+report.Seconds(seconds))
	return true
}

func (c *Guest) tooLate() string {
	var seenAlone int64
	recall(seenKey+c.room.Challenge, &seenAlone)
	opened := c.room.Expires - int64(room.Lifetime.Seconds())
	switch {
	case !c.room.Open || slices.Contains(c.room.Revealed, c.room.Challenge):
		return "Predictions are closed: the room has been shown the answer."
	case c.hasSeenAnswer() || seenAlone >= opened:
		return "You have already seen the answer, so you cannot predict it."
	}
	return c.hindrance()
}

func (c *Guest) hasSeenAnswer() bool {
	return slices.Contains(c.Seen, c.room.Challenge) || slices.ContainsFunc(c.Sent, func(s sent) bool { return s.Challenge == c.room.Challenge })
}

// predictionNote says what became of this round's prediction.
func (c *Guest) predictionNote() string {
	at := slices.IndexFunc(c.Sent, func(s sent) bool { return s.PredictedS > 0 && s.Challenge == c.room.Challenge })
	if at < 0 {
		return "You made no prediction."
	}
	prediction := c.Sent[at]
	seconds := report.Seconds(prediction.PredictedS)
	switch {
	case prediction.Refusal != "":
		return "Your prediction of " + seconds + " was refused."
	case prediction.pending():
		return "Your prediction of " + seconds + " has yet to reach the room."
	}
	return "You predicted " + seconds + "."
}
