package main

import (
	"strings"

	"github.com/alecthomas/kong"
	"github.com/posener/complete"
	"github.com/willabides/kongplete"

	"walsim/engine/recovery/strategy"
	"walsim/sim/scenario/preset"
)

func init() {
	register[completionCommand]("completion", "Print what your login shell needs to complete walsim's commands and flags.")
}

// completionCommand hides the library's --uninstall flag, which does nothing.
type completionCommand struct{}

func (completionCommand) Run(parsed *kong.Context) error {
	return new(kongplete.InstallCompletions).BeforeApply(parsed)
}

// completeLine answers a shell that asks, in COMP_LINE, what may come next.
func completeLine(parser *kong.Kong) error {
	all, err := kongplete.Command(parser)
	if err != nil {
		return err
	}
	var names []string
	for _, node := range parser.Model.Children {
		names = append(names, node.Name)
		all.Sub[node.Name] = withValues(all.Sub[node.Name], node)
	}
	all.Sub["help"], all.Sub["version"] = complete.Command{Args: complete.PredictSet(names...)}, complete.Command{}
	completer := complete.New(parser.Model.Name, all)
	completer.Out = parser.Stdout
	completer.Complete()
	return nil
}

// withValues adds what a command's arguments and flags may be.
func withValues(sub complete.Command, node *kong.Node) complete.Command {
	var presets, strategies []string
	for _, one := range preset.All() {
		presets = append(presets, one.Name)
	}
	for _, info := range strategy.Table {
		strategies = append(strategies, info.Name)
	}
	files := complete.PredictFiles("*")
	scenarios := complete.PredictOr(files, complete.PredictSet(presets...))
	switch node.Name {
	case "run", "report", "sweep":
		sub.Args = scenarios
	case "presets":
		sub.Args = complete.PredictSet(presets...)
	default:
		sub.Args = files
	}
	for _, flag := range node.Flags {
		switch name := "--" + flag.Name; {
		case name == "--strategy":
			sub.GlobalFlags[name] = complete.PredictSet(strategies...)
		case name == "--scenario":
			sub.GlobalFlags[name] = scenarios
		case flag.PlaceHolder == "DIR" || strings.HasPrefix(flag.PlaceHolder, "FILE"):
			sub.GlobalFlags[name] = files
		}
	}
	return sub
}
