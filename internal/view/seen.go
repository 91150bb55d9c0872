package view

import (
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/ecrmux/ecrmux/internal/reservation"
)

// seen remembers which generations of which rules the watch has delivered of late,
// even if they have been deleted since. It keeps two spans of a reservation's life.
type seen struct {
	current, previous map[types.UID]int64
	since             time.Time
}

func (s *seen) note(uid types.UID, generation int64, now time.Time) {
	if now.Sub(s.since) > reservation.Lifetime {
		s.previous, s.current, s.since = s.current, map[types.UID]int64{}, now
	}
	s.current[uid] = generation
}

// Stored returns, if the watch has delivered a rule at this generation or a later
// one, a version of the rules at which that had happened. Otherwise it returns 0.
func (v *View) Stored(namespace, name string, attempt reservation.Attempt) uint64 {
	v.mu.RLock()
	defer v.mu.RUnlock()
	generation := max(v.seen.current[attempt.UID], v.seen.previous[attempt.UID])
	if r := v.rules.get(namespace, name); r != nil && r.UID == attempt.UID && Version(r.ResourceVersion) <= v.rules.version {
		generation = r.Generation
	}
	if generation < attempt.Generation {
		return 0
	}
	return v.rules.version
}
