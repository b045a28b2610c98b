package serverlog

import "strings"

var (
	severity  = NewPattern(`(?:LOG|FATAL|PANIC|ERROR|WARNING|HINT|DETAIL|STATEMENT|CONTEXT):\s`)
	dateStart = NewPattern(`\d{4}-\d\d-\d\d[ T]\d\d:`)
)

// Separated splits a line that holds several messages, as when a ticket drops a
// log's line ends or a script prints them as \n. It is nil for any other line.
func Separated(line string) (messages []string) {
	if strings.Count(line, "LOG:") < 2 {
		return nil
	}
	marks := severity().FindAllStringIndex(line, -1)
	if len(marks) < 2 || quotesUser(strings.ToLower(line[:marks[1][0]])) {
		return nil
	}
	dated, from := dateStart().MatchString(line[:marks[0][0]]), 0
	for i, mark := range marks[1:] {
		after := marks[i][1]
		between := line[after:mark[0]]
		cut := strings.LastIndex(between, `\n`)
		switch dates := dateStart().FindAllStringIndex(between, -1); {
		case cut >= 0:
			cut += len(`\n`)
		case dated && dates != nil: // the last, since a message may end with a time of its own
			cut = dates[len(dates)-1][0]
		case strings.HasPrefix(line[mark[0]:], "LOG:"):
			cut = len(between)
		default: // a message that quotes an error
			continue
		}
		messages, from = append(messages, line[from:after+cut]), after+cut
	}
	return append(messages, line[from:])
}
