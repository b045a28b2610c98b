package kernel

import (
	"slices"

	"walsim/engine/host"
	"walsim/engine/host/cost"
	"walsim/sim/machine/hardware"
)

const (
	// quantum is the debt that Yield lets stand.
	quantum = 50 * cost.Femtoseconds(host.Microsecond) * perNanosecond
	// On a core faster than this the quantum shrinks. Otherwise whole transactions
	// would fit in one, and a client would take a row again before any waiter woke.
	quantumSpeed = 2
	// timeSlice is the longest that a process keeps a core from those waiting for one.
	timeSlice = host.Millisecond
	// quotaPeriod is how far back a container may draw on quota that it left unused.
	quotaPeriod = 100 * host.Millisecond

	scopes = hardware.ScopeCount
)

const perNanosecond = 1_000_000 // femtoseconds

func timeOf(f cost.Femtoseconds) host.Time { return host.Time(f / perNanosecond) }

// processor hands out cores, first come first served.
type processor struct {
	prices  [scopes]cost.Prices
	freeAt  []host.Time // of each core
	quantum cost.Femtoseconds

	quota       float64
	quotaSlack  host.Time
	quotaFreeAt host.Time
}

func newProcessor(h hardware.Host, scale hardware.Scale) processor {
	c := processor{freeAt: make([]host.Time, h.Cores), quota: h.CPUQuota, quotaSlack: quotaPeriod / host.Time(scale.Volume)}
	c.quantum = quantum
	if h.CPUSpeed > quantumSpeed {
		c.quantum = cost.Femtoseconds(float64(quantum) / h.CPUSpeed)
	}
	for scope := range scopes {
		for item := range cost.ItemCount {
			c.prices[scope][item] = cost.Femtoseconds(float64(h.Picoseconds(item)*1000/scale.Divisor(scope)) * scale.Multiplier(scope) / h.CPUSpeed)
		}
	}
	return c
}

// reserve books a core for a stretch that starts no sooner than now, and returns its start.
func (c *processor) reserve(now, length host.Time) host.Time {
	core := 0
	for i, at := range c.freeAt {
		if at < c.freeAt[core] {
			core = i
		}
		if at <= now {
			break
		}
	}
	start := max(now, c.freeAt[core])
	if c.quota > 0 {
		c.quotaFreeAt = max(c.quotaFreeAt, start-c.quotaSlack) + host.Time(float64(length)/c.quota)
		start = max(start, c.quotaFreeAt-length)
	}
	c.freeAt[core] = start + length
	return start
}

// Charge implements host.Charger.
func (k *Kernel) Charge(item cost.Item, n int) { k.meter.Charge(item, n) }

// Meter implements host.Scheduler.
func (k *Kernel) Meter() *cost.Meter { return &k.meter }

// Yield implements host.Scheduler.
func (k *Kernel) Yield() {
	if k.meter.Debt >= k.cpu.quantum {
		k.pay()
	}
}

// HandOff is a change of thread within one system call. If every core is taken, the
// work goes to the back of the queue for one.
func (k *Kernel) HandOff() {
	k.Charge(cost.ContextSwitch, 1)
	if slices.Min(k.cpu.freeAt) > k.Time() {
		k.pay()
	}
}

// Begin implements host.Scheduler.
func (k *Kernel) Begin(a host.Activity) host.ActivityToken {
	return host.ActivityToken(k.SetScope(k.scale.ScopeOf(a)))
}

// End implements host.Scheduler.
func (k *Kernel) End(token host.ActivityToken) { k.SetScope(hardware.Scope(token)) }

// SetScope says what the running process's work grows with from here on, and returns what it was before.
func (k *Kernel) SetScope(scope hardware.Scope) hardware.Scope {
	before := k.running.scope
	k.running.scope = scope
	k.switchTo(k.running)
	return before
}

// Scope is the running process's.
func (k *Kernel) Scope() hardware.Scope { return k.running.scope }

// switchTo gives the meter to a process.
func (k *Kernel) switchTo(p *process) {
	k.running.debt, k.running = k.meter.Debt, p
	k.meter = cost.Meter{Debt: p.debt, Prices: &k.cpu.prices[p.scope], Counts: &p.group.counts[p.scope]}
}

// pay runs off the running process's debt on a core.
func (k *Kernel) pay() {
	if k.running == &k.outside {
		k.meter.Debt = 0
	}
	for k.meter.Debt >= perNanosecond {
		length := min(timeOf(k.meter.Debt), timeSlice)
		k.meter.Debt -= cost.Femtoseconds(length) * perNanosecond
		start := k.cpu.reserve(k.Time(), length)
		k.block(host.WaitCore, start, start+length)
	}
}

// sleep leaves the core until at, unless that has passed.
func (k *Kernel) sleep(why host.Wait, at host.Time) {
	if at > k.Time() {
		k.block(why, host.Never, at)
		k.Charge(cost.ContextSwitch, 1)
	}
}
