// Package wasmtune makes a program that Go has built for WebAssembly faster and
// smaller, and changes nothing that it computes.
//
// So that a goroutine can resume anywhere, Go 1.26 compiles every jump, even that
// of an if, into a trip through one switch at the top of its function. A browser's
// compiler then sees no loops, and keeps little in registers. Tune gives each
// function its real branches and loops back, and keeps the switch only for resuming.
package wasmtune

import (
	"errors"
	"slices"
)

const (
	moduleHeaderSize = 8

	customSection, codeSection, dataSection = 0, 10, 11
)

type section struct {
	id       byte
	contents []byte
}

func sectionsOf(module []byte) (sections []section) {
	for in := reader(module[moduleHeaderSize:]); len(in) > 0; {
		sections = append(sections, section{in.byte(), in.sized()})
	}
	return sections
}

// Tune rewrites a module, which must have been linked with its functions' names. It drops those.
func Tune(module []byte) ([]byte, error) {
	sections := sectionsOf(module)
	names := functionNames(sections)
	runtime, err := findRuntime(names)
	if err != nil {
		return nil, err
	}
	tuned := slices.Clone(module[:moduleHeaderSize])
	for _, s := range sections {
		switch s.id {
		case customSection:
			continue
		case codeSection:
			s.contents = tuneCode(s.contents, names, runtime)
		case dataSection:
			if s.contents, err = joinSegments(s.contents, dropLines); err != nil {
				return nil, err
			}
		}
		tuned = appendSized(append(tuned, s.id), s.contents)
	}
	return tuned, nil
}

func tuneCode(code reader, names []string, runtime runtimeFunctions) []byte {
	count := code.number()
	tuned := appendNumber(nil, count)
	for _, name := range names[len(names)-count:] { // imports come first, and have no code
		body, _ := tuneFunction(code.sized(), runtime)
		if routine := routines[name]; routine != nil {
			body = routine()
		}
		tuned = appendSized(tuned, body)
	}
	return tuned
}

// tuneFunction leaves a body as it is unless it understands all of it.
func tuneFunction(body []byte, runtime runtimeFunctions) (tuned []byte, rewritten bool) {
	if f, ok := parseFunction(body, runtime); ok {
		if top, ok := nestLoops(f.blocks); ok {
			return f.encode(top), true
		}
	}
	return body, false
}

// runtimeFunctions are the numbers of those whose calls are unlike others.
type runtimeFunctions struct{ sigpanic, deferreturn int }

func findRuntime(names []string) (runtimeFunctions, error) {
	found := runtimeFunctions{slices.Index(names, "runtime.sigpanic"), slices.Index(names, "runtime.deferreturn")}
	if found.sigpanic < 0 || found.deferreturn < 0 {
		return found, errors.New("the module does not name the functions of Go's runtime")
	}
	return found, nil
}

// functionNames is indexed by the functions' numbers.
func functionNames(sections []section) (names []string) {
	const ofFunctions = 1
	for _, s := range sections {
		in := reader(s.contents)
		if s.id != customSection || string(in.sized()) != "name" || in.byte() != ofFunctions {
			continue
		}
		in = in.sized()
		for range in.number() {
			names = append(names, make([]string, in.number()-len(names))...)
			names = append(names, string(in.sized()))
		}
	}
	return names
}
