//go:build !js

package e2e

import (
	"testing"

	"walsim/internal/browsertest"
	"walsim/web/pages/proposals"
	"walsim/web/shell/link"
)

func TestAProposalShowsItsMissesAndRunsInTheLab(t *testing.T) {
	run := func(preset string) string { return `[data-command="walsim run ` + preset + `"]` }
	tab := browsertest.Open(t, link.Link{Page: proposals.Name}.String())
	tab.Prefer("light", true)
	tab.WaitText(".proposals", "Srinath Reddy Sadipiralla")
	tab.Click(run("on-demand-b") + " summary")
	tab.WaitText(run("on-demand-b"), "A run with")
	tab.CheckAccessibility()
	checkFitsAt(tab, 390)

	tab.Click(run("preallocate-nvme") + " summary")
	tab.Click(run("preallocate-nvme") + " a.button")
	tab.Wait(raceDone)
	tab.WaitText("main", "preallocated the workload took")
	goBackTo(tab, run("preallocate-nvme"))
	tab.Wait(run("on-demand-b") + "[open]")
}
