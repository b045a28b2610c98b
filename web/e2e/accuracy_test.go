//go:build !js

package e2e

import (
	"fmt"
	"testing"

	"walsim/internal/browsertest"
	"walsim/sim/calibration/accuracy"
	accuracypage "walsim/web/pages/accuracy"
	"walsim/web/report"
	"walsim/web/shell/link"
)

func TestAnAccuracyCaseGivesItsPredictionInTheLab(t *testing.T) {
	first := accuracy.OfKind(accuracy.Cases(), accuracy.Route)[0]
	row := `[data-case="` + first.Name + `"]`
	tab := browsertest.Open(t, link.Link{Page: accuracypage.Name}.String())
	tab.Prefer("light", true)
	tab.WaitText(".accuracy", "It was not AWS")
	tab.Click(row + " summary")
	tab.WaitText(row, report.Bytes(first.Measured.WriteBytes))
	tab.CheckAccessibility()
	checkFitsAt(tab, 390)

	tab.Click(row + " a")
	tab.Wait(raceDone)
	tab.Click("#panel-figures") // the headline also counts fetching the backup
	tab.WaitText(".figures", report.Seconds(first.Predicted.Seconds))
	goBackTo(tab, row)
}

// goBackTo presses Back, and waits until a fold is open and in view.
func goBackTo(tab *browsertest.Tab, fold string) {
	browsertest.Eval[bool](tab, "history.back(), true")
	tab.Wait(fold + "[open]")
	tab.WaitFor(fmt.Sprintf("(box => box.top < innerHeight && box.bottom > 0)(document.querySelector(%q).getBoundingClientRect())", fold))
}
