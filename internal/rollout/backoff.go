package rollout

import "time"

// doubled returns first, doubled n times, and at most limit.
func doubled(first time.Duration, n int, limit time.Duration) time.Duration {
	return min(first<<min(n, 16), limit)
}

// outage keeps passes away from AWS after a failure, however often rules change.
type outage struct {
	err      error
	failures int
	until    time.Time
}

func (o *outage) fail(err error, now time.Time, resync time.Duration) {
	o.err, o.until = err, now.Add(doubled(200*time.Millisecond, o.failures, max(resync, 30*time.Second)))
	o.failures++
}

// pending returns the last failure until it is time to try again.
func (o *outage) pending(now time.Time) error {
	if now.Before(o.until) {
		return o.err
	}
	return nil
}

// contention notices a writer that keeps undoing ours.
type contention struct {
	last time.Time
	// recent counts the repairs of late; running, those with no clean resync between them.
	recent, running int
}

// tolerated is how many repairs are taken for ordinary drift.
const tolerated = 3

func (c *contention) repaired(now time.Time, resync time.Duration) {
	if c.over(now, resync) {
		c.recent = 0
	}
	c.last = now
	c.recent++
	c.running++
}

// calm notes a pass that found nothing to repair.
func (c *contention) calm(now time.Time, resync time.Duration) {
	if now.Sub(c.last) >= resync/2 {
		c.running = 0
	}
}

// due returns when the next repair may be made.
func (c *contention) due(resync time.Duration) time.Time {
	if c.running < tolerated {
		return time.Time{}
	}
	return c.last.Add(doubled(2*resync, c.running-tolerated, 16*resync))
}

func (c *contention) over(now time.Time, resync time.Duration) bool {
	return c.running == 0 && now.Sub(c.last) > 10*resync
}

func (c *contention) reported(now time.Time, resync time.Duration) bool {
	return c.recent >= tolerated && !c.over(now, resync)
}
