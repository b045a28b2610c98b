package serverlog

import (
	"strconv"
	"strings"
)

const numberPattern = `(\d{1,12}(?:[.,]\d{1,6})?)`

var anyNumber = NewPattern(numberPattern)

func toNumber(digits string) float64 {
	number, _ := strconv.ParseFloat(strings.Replace(digits, ",", ".", 1), 64) // the pattern allows nothing else
	return number
}

// numbers are those of a message, in their order.
type numbers []float64

// numbersIn leaves out the digits of positions in the WAL.
func numbersIn(message string) (found numbers) {
	for _, digits := range anyNumber().FindAllString(anyLSN().ReplaceAllString(message, ""), -1) {
		found = append(found, toNumber(digits))
	}
	return found
}

func (n numbers) at(position int) *float64 {
	if position >= len(n) {
		return nil
	}
	return new(n[position])
}

// figure finds one number in a message, where its pattern has a #.
type figure Pattern

func newFigure(pattern string) figure {
	return figure(NewPattern(strings.ReplaceAll(pattern, "#", numberPattern)))
}

func (f figure) in(message string) *float64 {
	m := f().FindStringSubmatch(message)
	if m == nil {
		return nil
	}
	return new(toNumber(m[1]))
}

var (
	elapsedSeconds   = newFigure(`elapsed: # ?s`)
	userSeconds      = newFigure(`user: # ?s`)
	systemSeconds    = newFigure(`system: # ?s`)
	totalSeconds     = newFigure(`total=# s`)
	buffersWritten   = newFigure(`wrote # buffers`)
	poolPercent      = newFigure(`\(#%\)`)
	removedSegments  = newFigure(`# removed`)
	recycledSegments = newFigure(`# recycled`)
	distanceKB       = newFigure(`distance=# kb`)
)
