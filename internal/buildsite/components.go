package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

const goString = `"(?:[^"\\]|\\.)*"`

var (
	textNode    = regexp.MustCompile(`(?m)^\s*vgn = &vugu.VGNode\{Type: vugu.VGNodeType\(1\), Data: (` + goString + `)\}\s+vgparent.AppendChild\(vgn\)$`)
	elementNode = regexp.MustCompile(`(?m)&vugu.VGNode\{Type: vugu.VGNodeType\(3\), Namespace: "", Data: (` + goString + `), Attr: .*$`)
	attribute   = regexp.MustCompile(`\{Namespace: "", Key: (` + goString + `), Val: (` + goString + `)\}`)
	listener    = regexp.MustCompile(`vgn.DOMEventHandlerSpecList = append\(vgn.DOMEventHandlerSpecList, `)
)

const nodeMakers = `
func vgText(parent *vugu.VGNode, text string) *vugu.VGNode {
	n := &vugu.VGNode{Type: vugu.TextNode, Data: text}
	parent.AppendChild(n)
	return n
}

func vgElement(packed string) *vugu.VGNode {
	n := &vugu.VGNode{Type: vugu.ElementNode}
	for n.Data, packed, _ = vgstrings.Cut(packed, "\x00"); packed != ""; {
		var a vugu.VGAttribute
		a.Key, packed, _ = vgstrings.Cut(packed, "\x00")
		a.Val, packed, _ = vgstrings.Cut(packed, "\x00")
		n.Attr = append(n.Attr, a)
	}
	return n
}

func vgListen(n *vugu.VGNode, spec vugu.DOMEventHandlerSpec) {
	n.DOMEventHandlerSpecList = append(n.DOMEventHandlerSpecList, spec)
}
`

// shrinkComponent turns the literal that Vugu generates for each node into a
// call that makes the same node. A literal compiles to hundreds of bytes of wasm.
func shrinkComponent(source string) string {
	source = textNode.ReplaceAllString(source, "vgn = vgText(vgparent, $1)")
	source = elementNode.ReplaceAllStringFunc(source, func(literal string) string {
		parts := elementNode.FindStringSubmatch(literal)[1:]
		for _, a := range attribute.FindAllStringSubmatch(literal, -1) {
			parts = append(parts, a[1:]...)
		}
		if len(parts) != 1+2*strings.Count(literal, "Key: ") { // an attribute with a namespace
			return literal
		}
		return "vgElement(" + strings.Join(parts, `+"\x00"+`) + ")"
	})
	source = listener.ReplaceAllString(source, "vgListen(vgn, ")
	return strings.Replace(source, "\nimport ", "\nimport vgstrings \"strings\"\nimport ", 1) + nodeMakers
}

// componentOverlay writes the shrunk components into dir, and returns the path of a file for "go build -overlay".
func componentOverlay(dir string) (string, error) {
	overlay, replace := files{}, map[string]string{}
	for i, path := range glob("web/*/0_components_gen.go") {
		source, err := os.ReadFile(path)
		if err != nil {
			return "", err
		}
		name := fmt.Sprint("component", i)
		overlay[name], replace[path] = []byte(shrinkComponent(string(source))), filepath.Join(dir, name)
	}
	overlay["overlay.json"], _ = json.Marshal(struct{ Replace map[string]string }{replace}) // strings always can be
	return filepath.Join(dir, "overlay.json"), overlay.write(dir)
}
