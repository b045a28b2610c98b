package paste

import (
	"bufio"
	"errors"
	"io"
	"strings"

	"walsim/internal/usertext"
	"walsim/sim/operator/serverlog"
)

// lookahead is how much of a source is in view beyond the place being read. Only a longer line or record widens the window.
// It is a variable so that tests can reach the window's edge with a short text.
var lookahead = 1 << 20

// runOn is the most that a folded message or a statement takes of the lines after its first.
const runOn = max(mostFolds*(widestMail+2), longestStatement)

// window moves over a source, so that a long log is never held whole.
type window struct {
	// text runs from the place being read, which is at bytes and lines into the source.
	text      string
	at, lines int
	// lineEnd is where the current line ends, once that has been looked for.
	lineEnd int
	// unread is nil once text reaches the source's end, or err is set.
	unread *bufio.Reader
	err    error
	// hasWords and hasZero describe all that has been in view.
	hasWords, hasZero bool
}

func windowOver(source io.Reader) *window {
	return &window{unread: bufio.NewReader(usertext.NewReader(source))}
}

// more reports whether there is text left to read, and brings lookahead of it into view.
func (w *window) more() bool {
	for len(w.text) < lookahead && w.unread != nil {
		w.widen()
	}
	return w.text != "" && w.err == nil
}

func (w *window) skip(length int) (skipped string) {
	skipped = w.text[:min(length, len(w.text))]
	w.text = w.text[len(skipped):]
	w.at += len(skipped)
	w.lines += strings.Count(skipped, "\n")
	return skipped
}

// line is the rest of the current line. It brings runOn more into view.
func (w *window) line() string {
	for w.at >= w.lineEnd {
		line, _, _ := strings.Cut(w.text, "\n")
		if !w.widenFor(len(line) + runOn) {
			w.lineEnd = w.at + len(line)
			break
		}
	}
	return w.text[:w.lineEnd-w.at]
}

// widenFor brings more into view if a value of this length may be cut off by the window's end, and reports whether it did.
func (w *window) widenFor(length int) bool {
	if length < len(w.text) || w.unread == nil {
		return false
	}
	w.widen()
	return true
}

var (
	terminalColour = serverlog.NewPattern("\x1b\\[[0-9;]*[mK]")
	// typography undoes what mail programs and chat tools do to text.
	typography = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ", "\u200b", "", "\ufeff", "", "‘", "'", "’", "'", "│", "|")
)

// widen at least doubles the window, which keeps the time for a long line linear.
func (w *window) widen() {
	piece, err := w.readPiece(max(lookahead, len(w.text)))
	if err != nil {
		w.unread = nil
	}
	if !errors.Is(err, io.EOF) {
		w.err = err
	}
	w.hasWords = w.hasWords || strings.TrimSpace(piece) != ""
	w.hasZero = w.hasZero || strings.Contains(piece, "\x00")
	piece = typography.Replace(piece)
	if strings.Contains(piece, "\x1b") {
		piece = terminalColour().ReplaceAllString(piece, "")
	}
	w.text += piece
}

// readPiece goes on to the end of a word, so as not to split a character, a colour or a line's end.
func (w *window) readPiece(least int) (string, error) {
	var piece strings.Builder
	if w.hasWords {
		piece.Grow(least + maxLine) // most pastes end within the first piece
	}
	_, err := io.CopyN(&piece, w.unread, int64(least))
	for last := byte(0); err == nil && !strings.ContainsRune(" ,\n", rune(last)); {
		last, err = w.unread.ReadByte()
		if err == nil {
			piece.WriteByte(last)
		}
	}
	return piece.String(), err
}
