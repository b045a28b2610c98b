package kernel

import (
	"walsim/engine/cost"
	"walsim/engine/host"
)

// Account is where the time of all processes of one name went. User, System
// and Waits add up to their lives.
type Account struct {
	Name         string
	Count        int // processes spawned
	User, System host.Time
	Waits        [host.WaitCount]host.Time
	// Items counts the work charged, scaled to full size. ItemTime is its virtual time.
	Items    [cost.ItemCount]int64
	ItemTime [cost.ItemCount]host.Time
}

// group is the books of one name.
type group struct {
	Name   string
	Count  int
	index  int
	spent  spent
	counts [scopes]cost.Counts
}

type spent struct {
	onCore host.Time
	waits  [host.WaitCount]host.Time
}

// add books what p has done since it last blocked.
func (s *spent) add(p *process, now host.Time) {
	if now > p.since {
		waited := min(p.onCoreAt, now) - p.since
		s.waits[p.why] += waited
		s.onCore += now - p.since - waited
	}
}

func (k *Kernel) book(p *process) {
	p.group.spent.add(p, k.now)
	p.since, p.onCoreAt = k.now, k.now
}

func (k *Kernel) groupOf(name string) *group {
	for _, g := range k.groups {
		if g.Name == name {
			return g
		}
	}
	g := &group{Name: name, index: len(k.groups)}
	k.groups = append(k.groups, g)
	return g
}

// Accounts returns each name's account up to Now, in the order of first spawning.
func (k *Kernel) Accounts() []Account {
	totals := make([]spent, len(k.groups))
	for i, g := range k.groups {
		totals[i] = g.spent
	}
	for _, p := range k.processes {
		if p != nil {
			totals[p.group.index].add(p, k.Now())
		}
	}
	accounts := make([]Account, len(k.groups))
	for i, g := range k.groups {
		a := &accounts[i]
		a.Name, a.Count, a.Waits = g.Name, g.Count, totals[i].waits
		var charged, system host.Time
		for item := range cost.ItemCount {
			for scope := range scopes {
				count := g.counts[scope][item]
				if count == 0 {
					continue
				}
				a.Items[item] += k.scale.Enlarge(count, scope)
				a.ItemTime[item] += host.Time(float64(count) * float64(k.cpu.prices[scope][item]) / perNanosecond)
			}
			charged += a.ItemTime[item]
			if cost.Table[item].Group == cost.Kernel {
				system += a.ItemTime[item]
			}
		}
		// What is charged but not yet paid comes off both kinds of time alike.
		if charged > 0 {
			a.System = host.Time(float64(totals[i].onCore) * (float64(system) / float64(charged)))
		}
		a.User = totals[i].onCore - a.System
	}
	return accounts
}
