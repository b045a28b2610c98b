package main

import (
	"context"
	"io"
	"strings"
	"testing"
)

func TestHelpAndVersionWorkAsWords(t *testing.T) {
	for words, flags := range map[string]string{"help": "--help", "help run": "run --help", "version": "--version"} {
		got, want := typed(t, "", strings.Fields(words)...), typed(t, "", strings.Fields(flags)...)
		if got != want || got.stdout == "" {
			t.Errorf("%s gives %+v", words, got)
		}
	}
}

func TestAShellIsToldWhatMayComeNext(t *testing.T) {
	for line, want := range map[string]string{
		"walsim tort": "torture\n", "walsim run defa": "default\n", "walsim run default --shr": "--shrink\n",
		"walsim vers": "version\n", "walsim help tort": "torture\n", "walsim run default --strategy pipe": "pipelined\n",
		"walsim plan --prices words_": "words_test.go\n", "walsim replay --scenario power-l": "power-loss\n",
	} {
		t.Setenv("COMP_LINE", line)
		if got := typed(t, "", "walsim").stdout; got != want {
			t.Errorf("after %q comes %q", line, got)
		}
	}
}

func TestAnInterruptEndsACommandThatIsStillReading(t *testing.T) {
	for _, command := range []string{"import", "run", "advise"} {
		ctx, interrupt := context.WithCancel(t.Context())
		stdin, keyboard := io.Pipe()
		go func() {
			_, _ = keyboard.Write([]byte("{")) // returns once it is being read
			interrupt()
		}()
		if status := execute(&environment{ctx, []string{command, "-"}, stdin, io.Discard, io.Discard}); status != exitInterrupted {
			t.Errorf("%s exits with %d", command, status)
		}
		_ = keyboard.Close()
	}
}
