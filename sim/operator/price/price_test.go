package price

import (
	"fmt"
	"strings"
	"testing"
)

func TestBadListsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"":                                      "is empty",
		`{"gp3": {"gb": 1}} {"io2": {"gb": 1}}`: "line 1, column 20",
		`{"gp3": {"tb": 1}}`:                    "unknown field",
		`{"gp3": {"gb": -1}}`:                   "from 0 to",
	} {
		if _, err := Parse([]byte(text)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}
