package kernel

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"walsim/engine/format/pg"
	"walsim/engine/host"
	"walsim/engine/host/cost"
	"walsim/sim/machine/clock"
	"walsim/sim/machine/hardware"
)

const ms = host.Millisecond

func boot(t testing.TB, h hardware.Host, scale hardware.Scale) *Kernel {
	k := New(clock.New(0), h, scale)
	t.Cleanup(k.Close)
	return k
}

func cores(n int) hardware.Host { return hardware.Host{Cores: n, CPUSpeed: 1} }

// compute spends d of CPU time at speed 1, in small steps.
func compute(k *Kernel, d host.Time) {
	for range int64(d) * 1000 / cost.Table[cost.ApplyRecord].Picoseconds {
		k.Charge(cost.ApplyRecord, 1)
		k.Yield()
	}
}

func near(t *testing.T, what string, got, want host.Time) {
	t.Helper()
	if got < want-want/50 || got > want+want/50 {
		t.Errorf("%s: got %d ns, want %d", what, got, want)
	}
}

func TestProcessesCompeteForCores(t *testing.T) {
	for _, c := range []struct {
		name string
		host hardware.Host
		want host.Time
	}{
		{"a core each", cores(4), 100 * ms},
		{"two cores", cores(2), 200 * ms},
		{"one core", cores(1), 400 * ms},
		{"one core twice as fast", hardware.Host{Cores: 1, CPUSpeed: 2}, 200 * ms},
		{"half a core's quota", hardware.Host{Cores: 4, CPUSpeed: 1, CPUQuota: 0.5}, 800 * ms},
	} {
		k := boot(t, c.host, hardware.FullSize)
		for range 4 {
			k.Spawn("worker", func() {
				compute(k, 100*ms)
				near(t, c.name, k.Now(), c.want)
			})
		}
		k.Run(host.Never)
		a := k.Accounts()[0]
		near(t, c.name+", lives", a.User+a.Waits[host.WaitCore], 4*c.want)
	}
}

func TestScopesShortenWhatDoesNotGrow(t *testing.T) {
	for scope, share := range map[hardware.Scope]host.Time{hardware.PerVolume: 1, hardware.PerSegment: 16, hardware.Fixed: 100} {
		k := boot(t, cores(1), hardware.Scale{Volume: 100, Segment: 16})
		k.SetScope(scope)
		k.Spawn("heir", func() { k.Charge(cost.ChecksumWALByte, 1_600_000) })
		k.Run(host.Never)
		near(t, "time", k.Now(), host.Time(cost.Table[cost.ChecksumWALByte].Picoseconds*1600)/share)
		if got, want := k.Accounts()[0].Items[cost.ChecksumWALByte], int64(160_000_000/share); got != want {
			t.Errorf("scope %d: counted %d bytes at full size, want %d", scope, got, want)
		}
	}
}

func TestUnparkWhileDebtIsPaidIsNotLost(t *testing.T) {
	k := boot(t, cores(2), hardware.FullSize)
	var woke host.Time
	k.Spawn("sleeper", func() {
		k.Charge(cost.ServerStart, 1)
		k.Park(host.WaitLock, host.Never)
		woke = k.Now()
	})
	k.Spawn("waker", func() { k.Unpark(0) })
	k.Run(host.Never)
	near(t, "woke", woke, host.Time(cost.Table[cost.ServerStart].Picoseconds/1000))
}

func TestUnparkWakesAtTheCallersTime(t *testing.T) {
	k := boot(t, cores(2), hardware.FullSize)
	var woke, waited, sent host.Time
	k.Spawn("parked", func() { k.Park(host.WaitLock, host.Second); woke = k.Time() })
	k.Spawn("reading", func() { k.WaitUntil(host.WaitPageRead, host.Second); waited = k.Time() })
	k.Spawn("waker", func() {
		k.Charge(cost.ServerStart, 1)
		sent = k.Now()
		k.Unpark(0)
		k.Unpark(1)
	})
	k.Run(host.Never)
	if woke != sent || waited != host.Second {
		t.Errorf("woken at %d by a call at %d; the read ended at %d", woke, sent, waited)
	}
}

func TestRunStopsAndGoesOn(t *testing.T) {
	k := boot(t, cores(1), hardware.FullSize)
	ticks := 0
	k.Spawn("ticker", func() {
		for ticks < 10 {
			k.Park(host.WaitIdle, host.Time(ticks+1)*ms)
			ticks++
			if ticks == 5 {
				k.Pause()
			}
		}
	})
	for _, step := range []struct {
		until host.Time
		ticks int
	}{{3*ms + 500_000, 3}, {host.Never, 5}, {host.Never, 10}} {
		k.Run(step.until)
		if ticks != step.ticks || step.until != host.Never && k.Now() != step.until {
			t.Errorf("Run(%d) ended at %d after %d ticks, want %d", step.until, k.Now(), ticks, step.ticks)
		}
	}
}

func TestCloseUnwindsThroughCatch(t *testing.T) {
	k := boot(t, cores(1), hardware.FullSize)
	var steps []string
	k.Spawn("stuck", func() {
		defer func() {
			host.Sleep(k, host.Second)
			steps = append(steps, "deferred")
		}()
		_ = pg.Catch(func() { k.Park(host.WaitLock, host.Never) })
		steps = append(steps, "went on")
	})
	k.Run(host.Never)
	k.Close()
	if !slices.Equal(steps, []string{"deferred"}) || k.Now() != 0 {
		t.Errorf("got %v at %d", steps, k.Now())
	}
}

// Random work must keep time moving forwards, account for all of it at any instant, and repeat.
func TestRandomProcesses(t *testing.T) {
	const processes = 9
	run := func() string {
		k, random := boot(t, cores(2), hardware.FullSize), rand.New(rand.NewPCG(1, 2))
		var latest host.Time
		for i := range processes {
			k.Spawn(fmt.Sprint("kind", i%3), func() {
				for {
					k.Charge(cost.Item(random.IntN(int(cost.ServerStart))), random.IntN(300))
					k.Charge(cost.SystemCall, 1)
					k.Unpark(host.Process(random.IntN(processes)))
					k.Yield()
					k.Park(host.Wait(random.IntN(int(host.WaitCount))), k.Now()+host.Time(random.Int64N(int64(ms))))
					if k.Time() < latest {
						t.Fatalf("the clock went from %d back to %d", latest, k.Time())
					}
					latest = k.Time()
				}
			})
		}
		for until := ms; until < 200*ms; until += 777_777 {
			k.Run(until)
			for _, a := range k.Accounts() {
				sum := a.User + a.System
				for _, wait := range a.Waits {
					sum += wait
				}
				if sum != host.Time(a.Count)*until {
					t.Fatalf("%s accounts for %d of %d × %d", a.Name, sum, a.Count, until)
				}
			}
		}
		return fmt.Sprint(k.Accounts())
	}
	if first, second := run(), run(); first != second {
		t.Errorf("two runs differ:\n%s\n%s", first, second)
	}
}

func TestAFastCoreStillGivesOthersTheirTurn(t *testing.T) {
	h := hardware.DefaultHost()
	h.CPUSpeed = 100
	k := New(clock.New(0), h, hardware.FullSize)
	defer k.Close()
	var statements, seen int
	k.Spawn("busy", func() {
		for ; statements < 100; statements++ {
			k.Charge(cost.Statement, 1)
			k.Yield()
		}
	})
	k.Spawn("waiter", func() { seen = statements })
	k.Run(host.Never)
	if statements != 100 || seen > 5 {
		t.Errorf("the waiter ran after %d of %d statements", seen, statements)
	}
}

func BenchmarkChargeAndYield(b *testing.B) {
	for _, processes := range []int{1, 2} {
		b.Run(fmt.Sprint(processes, "processes"), func(b *testing.B) {
			k := boot(b, cores(2), hardware.FullSize)
			for range processes {
				k.Spawn("worker", func() {
					for range b.N / processes {
						k.Charge(cost.ReadRecord, 1)
						k.Yield()
					}
				})
			}
			k.Run(host.Never)
		})
	}
}

func TestMachinesShareAClockAndCrashApart(t *testing.T) {
	shared := clock.New(0)
	primary, standby := New(shared, cores(1), hardware.FullSize), New(shared, cores(1), hardware.FullSize)
	defer standby.Close()
	var ticks []string
	tick := func(k *Kernel, name string, first host.Time) {
		k.Spawn(name, func() {
			for at := first; ; at += 2 * ms {
				k.Park(host.WaitIdle, at)
				ticks = append(ticks, fmt.Sprint(name, " ", int64(k.Now()/ms)))
			}
		})
	}
	tick(primary, "primary", 1*ms)
	tick(standby, "standby", 2*ms)
	shared.Run(4*ms + ms/2)
	primary.Close()
	shared.Run(8*ms + ms/2)
	if want := []string{"primary 1", "standby 2", "primary 3", "standby 4", "standby 6", "standby 8"}; !slices.Equal(ticks, want) {
		t.Errorf("got %q, want %q", ticks, want)
	}

	// The primary comes back on the same clock. Each machine has its own core, so neither slows the other.
	restarted, start := New(shared, cores(1), hardware.FullSize), shared.Time()
	defer restarted.Close()
	var took [2]host.Time
	for i, k := range []*Kernel{restarted, standby} {
		k.Spawn("work", func() {
			compute(k, 100*ms)
			took[i] = k.Now() - start
		})
	}
	shared.Run(start + host.Second)
	near(t, "the restarted primary", took[0], 100*ms)
	near(t, "the standby", took[1], 100*ms)
}
