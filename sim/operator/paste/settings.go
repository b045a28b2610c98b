package paste

import (
	"fmt"
	"slices"
	"strings"

	"walsim/engine/config"
	"walsim/engine/recovery/strategy"
	"walsim/internal/usertext"
	"walsim/sim/operator/serverlog"
	"walsim/sim/scenario"
)

// finding is the last value seen for a setting. It has no text if it could not be read.
type finding struct {
	text   string
	at     place
	approx bool // the engine has no such value, and this is its nearest
}

// released lists the settings that a real server can have.
var released = func() (names []string) {
	for _, setting := range config.Table {
		if setting.Origin == strategy.Released {
			names = append(names, setting.Name)
		}
	}
	return names
}()

func known(name string) bool { return slices.Contains(released, name) }

var (
	// lead is what quoting, lists, grep and docker compose put before a line.
	lead = serverlog.NewPattern("^(?:[\\w.-]+\\s+\\|\\s+(\\w+\\s*=)|\\S+\\.(?:conf|ya?ml):)?(?:\\d+[:\\s])?[\\s>*`\"'-]*")
	// assignment is a line of postgresql.conf, or a key and value on their own.
	assignment = serverlog.NewPattern(`^(\w+)["']?\s*([=:]|\s)\s*(.*)`)
	option     = serverlog.NewPattern(`(?:(?:^|[\s"'\[])-c["',\s]*|--)([\w-]+)=\\?["']?([\w.+-]+(?: [kmgt]b\b)?)`)
	alter      = serverlog.NewPattern(`alter\s+system\s+(?:reset\s+"?(\w+)|set\s+"?(\w+)"?\s*(?:=|to\b)\s*([^;\n]*))`)
	prompt     = serverlog.NewPattern(`^(\S+[=-][#>]|\S+@[^=#]*#)\s`)
	valueEnd   = serverlog.NewPattern("^[\"']([^\"']*)[\"']|^([^`\"']*?)[\\s,;`\"']*$")
)

var settingWords = usertext.NewWordSet(append([]string{"setting", "value", "reset"}, released...)...)

var curlyQuotes = strings.NewReplacer("“", `"`, "”", `"`)

// readSettingsLine takes a line in lower case.
func (r *reader) readSettingsLine(line string) {
	if hasSeverity(line) || r.pending == "" && !settingWords.AnyIn(line) && !strings.Contains(line, "--") {
		return
	}
	line, _, _ = strings.Cut(prompt().ReplaceAllString(curlyQuotes.Replace(line), ""), "#")
	if strings.HasPrefix(strings.TrimSpace(line), "-- ") {
		return
	}
	if r.readRow(line) {
		return
	}
	for _, m := range option().FindAllStringSubmatch(line, -1) {
		if name := strings.ReplaceAll(m[1], "-", "_"); known(name) {
			r.assign(name, m[2])
		}
	}
	match := lead().FindStringSubmatchIndex(line)
	start := match[1]
	if name := match[2]; name >= 0 { // after docker compose's prefix, lead has also matched the name
		start = name
	}
	r.readAssignment(strings.TrimSpace(line[start:]))
	for _, name := range released {
		if _, after, ok := strings.Cut(line, name); ok && strings.HasPrefix(strings.TrimSpace(after), "=") {
			r.mention(name)
		}
	}
}

// longestStatement bounds the search for the end of an ALTER SYSTEM.
const longestStatement = 400

var (
	sqlComment = serverlog.NewPattern(`(?m)(--\s|#\s).*$`)
	anyPrompt  = serverlog.NewPattern(`(?m)^\s*(\S+[=-][#>]|>)\s`)
)

// readAlterSystem reads the statements that begin on a line, and may go on in the next ones. text begins with the line.
func (r *reader) readAlterSystem(line, text string) {
	if !usertext.ContainsAny(line, "alter", "ALTER", "Alter") || hasSeverity(lowered(line)) {
		return
	}
	plain := func(sql string) string {
		return sqlComment().ReplaceAllString(anyPrompt().ReplaceAllString(curlyQuotes.Replace(lowered(sql)), ""), "")
	}
	own := plain(line)
	if strings.HasPrefix(strings.TrimSpace(own), "#") {
		return
	}
	statements := own + plain(text[len(line):min(len(text), len(line)+longestStatement)])
	for _, m := range alter().FindAllStringSubmatchIndex(statements, -1) {
		if m[0] >= len(own) {
			return
		}
		group := func(n int) string { return statements[max(0, m[2*n]):max(0, m[2*n+1])] }
		reset, name, value := group(1), group(2), unquote(group(3))
		switch {
		case reset == "all":
			clear(r.settings)
		case reset != "" || value == "default":
			delete(r.settings, reset+name)
		case known(name):
			r.assign(name, value)
		}
	}
}

func (r *reader) readAssignment(line string) {
	m := assignment().FindStringSubmatch(line)
	pending := r.pending
	if strings.Trim(line, "-─=+") != "" {
		r.pending = ""
	}
	switch {
	case known(line): // the heading that SHOW prints
		r.pending = line
	case pending != "" && m != nil && slices.Contains(valueHeadings, m[1]):
		r.assign(pending, unquote(m[3]))
	case pending != "" && r.assignIfValid(pending, line):
	case m == nil:
	case slices.Contains(nameHeadings, m[1]) && known(unquote(m[3])):
		r.pending = unquote(m[3])
	case !known(m[1]):
	case strings.TrimSpace(m[2]) != "":
		r.assign(m[1], unquote(m[3]))
	default:
		// With only spaces after the name, this may be a row that lost its
		// separators, or a sentence that starts with a setting's name.
		words := append(strings.Fields(unquote(m[3])), "", "")
		isRow := strings.ContainsAny(words[0], "0123456789") || words[1] == "" || strings.HasSuffix(line, ".") && len(words[0]) > 1
		if !isRow || !r.assignIfValid(m[1], words[0]+" "+words[1]) && !r.assignIfValid(m[1], words[0]) {
			r.mention(m[1])
		}
	}
}

func unquote(text string) string {
	text = strings.TrimSpace(text)
	if m := valueEnd().FindStringSubmatch(text); m != nil {
		return m[1] + m[2]
	}
	return text
}

// set keeps copies, since a part of a line would keep the whole window.
func (r *reader) set(name string, found finding) {
	found.text = strings.Clone(found.text)
	r.settings[strings.Clone(name)] = found
	r.found++
}

func (r *reader) mention(name string) {
	if _, ok := r.mentions[name]; !ok {
		r.mentions[strings.Clone(name)] = r.at
	}
}

// assign takes a value from a place that surely sets it. A number that cannot
// be read is a fault, and anything else, such as a template's variable, is no value.
func (r *reader) assign(name, text string) {
	text = strings.TrimSpace(text)
	switch {
	case r.assignIfValid(name, text):
	case text != "" && strings.ContainsAny(text[:1], "0123456789"):
		r.set(name, finding{at: r.at})
	default:
		r.mention(name)
	}
}

func (r *reader) assignIfValid(name, text string) bool {
	setting, _ := config.Find(name)
	found := finding{at: r.at}
	if name == "wal_compression" && slices.Contains([]string{"on", "true", "yes", "1", "pglz", "zstd"}, strings.ToLower(text)) {
		text, found.approx = string(config.LZ4), true
	}
	value, err := setting.Parse(text)
	if err == nil {
		found.text, r.pending = value.Text, ""
		r.set(name, found)
	}
	return err == nil
}

func (r *reader) settleSettings() error {
	for _, name := range released {
		found, isSet := r.settings[name]
		at, mentioned := r.mentions[name]
		setting, _ := config.Find(name)
		switch {
		case isSet && found.text == "":
			return fmt.Errorf("%s: %s has a value that cannot be read: use %s", found.at, name, setting.Allowed())
		case isSet:
			r.keep(name, found.text, found.at.String())
		case mentioned:
			r.note(Ignored, "%s names %s but does not plainly set it: write name = value on a line of its own", at, name)
		}
		if found.approx {
			r.note(Assumed, "lz4 stands in for the method of wal_compression, since it is the only one simulated")
		}
	}
	return nil
}

func (f *Facts) keep(name, value, from string) {
	if f.Settings == nil {
		f.Settings = scenario.Settings{}
	}
	f.Settings[name] = value
	f.note(WasRead, "%s = %s (%s)", name, value, from)
}

// number is a setting's value in its own unit, or 0 if it was not given.
func (f *Facts) number(name string) float64 {
	setting, _ := config.Find(name)
	value, _ := setting.Parse(f.Settings[name])
	return value.Number
}
