package scenario

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"walsim/internal/usertext"
)

// node is one value of a document that is known to be valid JSON. A null stands
// for the default.
type node []byte

func (n node) isNull() bool { return n[0] == 'n' }

func (n node) kind() string {
	switch n[0] {
	case '{':
		return "an object"
	case '[':
		return "a list"
	case '"':
		return "a string"
	case 't', 'f', 'n':
		return string(n)
	}
	return "a number"
}

// members visits an object in order, with its keys in lower case.
func (n node) members(path string, visit func(key string, value node) error) error {
	if n.isNull() {
		return nil
	}
	if n[0] != '{' {
		if path == "" {
			return fmt.Errorf("a scenario is a JSON object, in { }, and this is %s", n.kind())
		}
		return faultf(path, "is %s: use an object, in { }", n.kind())
	}
	decoder := json.NewDecoder(bytes.NewReader(n))
	seen := map[string]bool{}
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		var token json.Token
		var value json.RawMessage
		token, err = decoder.Token()
		if err != nil {
			break
		}
		key := strings.ToLower(fmt.Sprint(token))
		if seen[key] {
			return faultf(strings.TrimPrefix(path+"."+usertext.Clip(key), "."), "is given twice: keep one")
		}
		seen[key] = true
		err = decoder.Decode(&value)
		if err == nil {
			err = visit(key, node(value))
		}
	}
	return err
}

// scalar gives a value as text. Any value may be quoted.
func (n node) scalar(name string, field Field) (string, error) {
	text := string(n)
	switch n[0] {
	case '{', '[':
		return "", faultf(name, "is %s: use %s", n.kind(), field.Allowed())
	case '"':
		err := json.Unmarshal(n, &text)
		return text, err
	}
	return text, nil
}
