package yours

import (
	"fmt"

	"walsim/web/chart"
	"walsim/web/sheet"
	"walsim/web/ui"
)

// Sheet shows an answer. At most one of its sections has lanes.
type Sheet struct {
	sheet   sheet.Sheet
	stale   bool // it answers an earlier question
	picture ui.Picture
}

func (c *Sheet) show(s sheet.Sheet) {
	c.sheet, c.stale = s, false
	for _, section := range s.Sections {
		if section.Lanes != nil {
			c.picture.Set(chart.TimeSpent{Lanes: section.Lanes})
		}
	}
}

func barOf(item sheet.Item) string { return fmt.Sprintf("width:%.1f%%", 100*item.Share) }
