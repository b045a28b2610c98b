package buffer

import (
	"walsim/engine/config"
	"walsim/engine/host"
	"walsim/engine/host/cost"
)

const (
	// smoothing is how many rounds the writer's estimates average over.
	smoothing = 16
	// idleLap is how long the writer takes to cover an idle pool.
	idleLap = 120 * host.Second
)

// backgroundWriter runs ahead of the clock hand and cleans the buffers that the
// hand is about to take, so that backends seldom write for themselves.
type backgroundWriter struct {
	pool     *Pool
	settings *config.Settings
	queue    writebackQueue

	position            int64 // counted like the hand, and never behind it
	lastHand, lastTaken int64
	smoothedAlloc       float64 // buffers taken in a round
	smoothedDensity     float64 // buffers passed for each one that is reusable
}

// RunBackgroundWriter is the body of the background writer. It never returns.
func (p *Pool) RunBackgroundWriter(settings *config.Settings) {
	w := backgroundWriter{pool: p, settings: settings, queue: writebackQueue{limit: settings.BgwriterFlushAfter}, smoothedDensity: 10}
	for {
		host.Sleep(p.host, settings.BgwriterDelay)
		w.round()
	}
}

func smooth(average *float64, sample float64) { *average += float64((sample - *average) / smoothing) }

// round is BgBufferSync: it cleans ahead of the hand until it has seen as many reusable buffers as
// the next round should need.
func (w *backgroundWriter) round() {
	p := w.pool
	taken, passed := p.taken-w.lastTaken, p.hand-w.lastHand
	w.lastTaken, w.lastHand, w.position = p.taken, p.hand, max(w.position, p.hand)
	if taken > 0 && passed > 0 {
		smooth(&w.smoothedDensity, float64(passed)/float64(taken))
	}
	// The estimate of buffers wanted rises at once, and falls slowly.
	w.smoothedAlloc = max(w.smoothedAlloc, float64(taken))
	if w.smoothedAlloc > float64(taken) {
		smooth(&w.smoothedAlloc, float64(taken))
	}

	ahead := int64(float64(w.position-p.hand) / w.smoothedDensity)
	wanted := max(int64(w.smoothedAlloc*w.settings.BgwriterLRUMultiplier), ahead+int64(p.size)*int64(w.settings.BgwriterDelay)/int64(idleLap))
	start, lap := w.position, p.hand+int64(p.size)
	found, written := int64(0), 0
	for ; w.position < lap && ahead+found < wanted && written < w.settings.BgwriterLRUMaxPages; w.position++ {
		slot := int(w.position % int64(p.size))
		if slot >= len(p.frames) {
			// These were never used, and a huge pool has millions of them.
			unused := min(int64(p.size-slot), lap-w.position, wanted-ahead-found)
			found, w.position = found+unused, w.position+unused-1
		} else if f := p.frames[slot]; f.pins == 0 && f.usage == 0 {
			found++
			if p.clean(f, &w.queue) {
				written++
			}
		}
	}
	p.meter.Charge(cost.BufferScan, int(w.position-start))
	if found > 0 {
		smooth(&w.smoothedDensity, float64(w.position-start)/float64(found))
	}
}
