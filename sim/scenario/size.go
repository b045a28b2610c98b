package scenario

import (
	"encoding/json"
	"strings"
)

var anySize = size(0, maxBytes)

// String is exact, in the largest unit that divides the size.
func (s Size) String() string { return anySize.Format(float64(s)) }

// MarshalJSON writes a round size with its unit, and any other as a number.
func (s Size) MarshalJSON() ([]byte, error) {
	if s == 0 || s%(1<<10) != 0 {
		return json.Marshal(int64(s))
	}
	return json.Marshal(s.String())
}

// UnmarshalJSON reads either form.
func (s *Size) UnmarshalJSON(data []byte) error {
	value, err := anySize.Parse(strings.Trim(string(data), `"`))
	*s = Size(value.Number)
	return err
}
