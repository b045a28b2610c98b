package pageinspect

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
	"walsim/sim/run/probe"
	"walsim/sim/run/trace"
)

func typeName(rec *wal.Record) string { return wal.Version(0).TypeName(rec.Rmgr, rec.Info) }

const (
	// keptBytes is how much of a record an answer holds in full: two images and their surroundings.
	keptBytes = 17 << 10
	// Past that, a field keeps only its first bytes.
	keptFieldBytes = 32
)

// cutter cuts a decoded record into fields, from the front.
type cutter struct {
	*probe.Record
	bytes []byte
	at    int
}

func (c *cutter) part(title string) { c.Parts = append(c.Parts, probe.Part{Title: title}) }

func (c *cutter) cut(length int, name, value string) {
	if length == 0 {
		return
	}
	kept := min(length, max(keptBytes-c.at, keptFieldBytes))
	part := &c.Parts[len(c.Parts)-1]
	part.Fields = append(part.Fields, probe.Field{At: c.at, Length: length, Bytes: c.bytes[c.at : c.at+kept], Name: name, Value: value})
	c.at += length
}

// peek reads the next field as a little-endian number.
func (c *cutter) peek(length int) (n uint64) {
	for i := length - 1; i >= 0; i-- {
		n = n<<8 | uint64(c.bytes[c.at+i])
	}
	return n
}

func (c *cutter) number(length int, name string) { c.cut(length, name, decimal(c.peek(length))) }

func hex(n uint64) string { return fmt.Sprintf("0x%02X", n) }

// decode describes a record that the engine wrote, all but its Pages.
func decode(rec *wal.Record, schema Schema) *probe.Record {
	c := &cutter{Record: &probe.Record{LSN: rec.LSN, Length: len(rec.Bytes), Type: typeName(rec)}, bytes: slices.Clone(rec.Bytes)}
	rmgr, op, _ := strings.Cut(c.Type, "/")
	c.part("Header")
	c.number(4, "length")
	c.number(4, "transaction")
	c.cut(8, "previous record", rec.Prev.String())
	c.cut(1, "info", op)
	c.cut(1, "resource manager", rmgr)
	c.cut(2, "padding", "")
	c.cut(4, "CRC-32C", hex(c.peek(4)))

	payload := len(rec.Main)
	for i := range rec.Blocks {
		c.blockHeader(&rec.Blocks[i], schema)
		payload += len(rec.Blocks[i].Image) + len(rec.Blocks[i].Data)
	}
	if rest := c.Length - payload - c.at; rest > 0 {
		c.part("Main data header")
		c.cut(1, "id", decimal(c.peek(1))+", main data")
		c.number(rest-1, "length")
	}
	layout := layouts[strings.TrimSuffix(c.Type, "+INIT")]
	for _, ref := range rec.Blocks {
		if ref.Image != nil {
			c.part(fmt.Sprintf("Image of block reference %d", ref.ID))
			c.cut(len(ref.Image), "page image", imageWords(&ref))
		}
		if len(ref.Data) > 0 {
			c.part(fmt.Sprintf("Data of block reference %d", ref.ID))
			end := c.at + len(ref.Data)
			if ref.ID == 0 && layout.data != nil {
				layout.data(c, rec, schema)
			}
			c.cut(end-c.at, "data", "")
		}
	}
	if len(rec.Main) > 0 {
		c.part("Main data")
		c.fields(layout.main)
		c.cut(c.Length-c.at, "more data", "")
	}
	c.Words = c.sentence(layout.words, rec, schema)
	return c.Record
}

func (c *cutter) blockHeader(ref *wal.BlockRef, schema Schema) {
	const sameRelation = 0x80
	c.part(fmt.Sprintf("Block reference %d", ref.ID))
	c.number(1, "id")
	sameRel := c.peek(1)&sameRelation != 0
	c.cut(1, "fork and flags", those(flag{true, ref.Page.Fork.String() + " fork"}, flag{ref.Image != nil, "has image"},
		flag{len(ref.Data) > 0, "has data"}, flag{ref.WillInit, "will init"}, flag{sameRel, "same relation"}))
	c.number(2, "data length")
	if ref.Image != nil {
		c.number(2, "image length")
		c.number(2, "hole offset")
		c.cut(1, "image flags", those(flag{ref.HoleLength > 0, "has hole"}, flag{ref.ApplyImage, "apply"}, flag{ref.Method != wal.Uncompressed, "compressed"}))
		if ref.Method != wal.Uncompressed && ref.HoleLength > 0 {
			c.number(2, "hole length")
		}
	}
	if !sameRel {
		c.cut(12, "relation", strings.TrimSpace(ref.Page.Rel.String()+" "+schema.Name(ref.Page.Rel)))
	}
	c.number(4, "block")
}

func imageWords(ref *wal.BlockRef) string {
	words := "the whole page"
	if ref.HoleLength > 0 {
		words += ", less " + decimal(ref.HoleLength) + " free bytes"
	}
	if ref.Method != wal.Uncompressed {
		words += ", compressed"
	}
	return words
}

// fields cuts what a layout such as "off:2 flags:1x" lists, as far as the record goes.
func (c *cutter) fields(layout string) {
	for field := range strings.FieldsSeq(layout) {
		name, form, _ := strings.Cut(field, ":")
		length := int(form[0] - '0')
		if c.at+length > c.Length {
			return
		}
		c.cut(length, name, format(c.peek(length), form[1:]))
	}
}

func format(n uint64, form string) string {
	switch form {
	case "x":
		return hex(n)
	case "lsn":
		return pg.LSN(n).String()
	case "time":
		return decimal(n) + " µs since the year 2000"
	case "bits":
		return "[" + those(flag{n&1 != 0, "IS_MULTI"}, flag{n&2 != 0, "LOCK_ONLY"}, flag{n&4 != 0, "EXCL_LOCK"},
			flag{n&8 != 0, "KEYSHR_LOCK"}, flag{n&16 != 0, "KEYS_UPDATED"}) + "]"
	}
	return decimal(n)
}

// sentence fills each {name} in with the last field so named, or with what {page} and {xid} stand for.
func (c *cutter) sentence(words string, rec *wal.Record, schema Schema) string {
	values := map[string]string{"xid": decimal(rec.XID)}
	for _, part := range c.Parts {
		for _, field := range part.Fields {
			values[field.Name] = field.Value
		}
	}
	images := 0
	for _, ref := range rec.Blocks {
		name := trace.Namer(schema.Name).Page(ref.Page)
		values["page"+strconv.Itoa(int(ref.ID))] = name.Relation + " block " + decimal(name.Block)
		if ref.ApplyImage {
			images++
		}
	}
	if values["page1"] == "" { // an update within one page
		values["page1"] = values["page0"]
	}
	var text string
	for words != "" {
		var plain, name string
		plain, words, _ = strings.Cut(words, "{")
		name, words, _ = strings.Cut(words, "}")
		text += plain + values[name]
	}
	if images > 0 && rec.Rmgr != wal.RmgrXLOG {
		text += " It carries an image of a whole page, which redo copies over whatever the crash left."
	}
	return text
}
