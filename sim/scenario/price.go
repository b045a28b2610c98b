package scenario

import (
	"math"
	"strings"

	"walsim/engine/config"
	"walsim/engine/host/cost"
)

// Prices overrides the table of CPU costs. It maps a PriceField's key to nanoseconds.
type Prices map[string]float64

const picosecondsPerNs = 1000

// PriceField is the name under which a scenario sets an item's price, such as "prices.replay_page".
func PriceField(item cost.Item) string {
	words := strings.ToLower(strings.ReplaceAll(cost.Table[item].Name, "-", ""))
	return string(PricesGroup) + "." + strings.ReplaceAll(words, " ", "_")
}

func priceFields() []Field {
	const furthest = 1000 // times the table's price
	var fields []Field
	for item, price := range cost.Table {
		ns := float64(price.Picoseconds) / picosecondsPerNs
		domain := config.Domain{Type: config.Real, Counts: "ns", Max: float64(price.Picoseconds * furthest / picosecondsPerNs)}
		if price.Group == cost.Query { // or clients could commit without end at one instant
			domain.Min = float64(price.Picoseconds) / (10 * picosecondsPerNs)
		}
		field := describe(PriceField(cost.Item(item)), domain.Format(ns), Field{Domain: domain}, "Nanoseconds of CPU for each "+price.Unit+". The default is "+price.Source+".")
		key := field.Key()
		field.get = func(s *Scenario) string {
			if value, set := s.Prices[key]; set {
				return domain.Format(value)
			}
			return ""
		}
		field.put = func(s *Scenario, v config.Value) { s.Prices = with(s.Prices, key, v.Number, v.Text != "") }
		fields = append(fields, field)
	}
	return fields
}

// plan gives each price's distance from the table's.
func (p Prices) plan() (changes [cost.ItemCount]int64) {
	for item, field := range pricedFields {
		if ns, set := p[field.Key()]; set {
			changes[item] = int64(math.Round(ns*picosecondsPerNs)) - cost.Table[item].Picoseconds
		}
	}
	return changes
}
