package admission

import (
	"slices"
	"time"

	"github.com/ecrmux/ecrmux/internal/merge"
	"github.com/ecrmux/ecrmux/internal/reservation"
	"github.com/ecrmux/ecrmux/internal/view"
)

const (
	// arrival is how long an admitted create counts towards the quota while the cache does not have it.
	arrival = 500 * time.Millisecond
	// maxAge bounds how far a state's clock may lag.
	maxAge = time.Minute
)

// states keeps a merged state for each configuration, so that a request costs
// one rule's judgement while nothing has changed.
type states struct {
	view  *view.View
	cache map[string]*state
}

type state struct {
	*merge.State
	stamp view.Stamp
	// until is when the state is out of date even if nothing changes.
	until   time.Time
	waiting *merge.Waiting
	// admitted is the creates that are on their way to the cache.
	admitted []admitted
}

type admitted struct {
	rule *merge.Rule
	at   time.Time
}

// get returns a configuration's state, merged anew if need be.
func (ss *states) get(configuration string, now time.Time) (*state, error) {
	s := ss.cache[configuration]
	if s == nil {
		s = &state{}
		ss.cache[configuration] = s
	}
	expected := len(s.admitted)
	s.admitted = slices.DeleteFunc(s.admitted, func(a admitted) bool {
		return now.Sub(a.at) >= arrival || ss.view.Stored(a.rule.Namespace, a.rule.Name, reservation.Attempt{UID: a.rule.UID, Generation: a.rule.Generation}) > 0
	})
	stamp := ss.view.Stamp(configuration)
	if stamp == s.stamp && now.Before(s.until) && len(s.admitted) == expected {
		return s, nil
	}
	in := ss.view.Snapshot(configuration)
	s.until = now.Add(maxAge)
	for _, a := range s.admitted {
		if !slices.ContainsFunc(in.Rules, func(r *merge.Rule) bool { return r.Name == a.rule.Name && r.Namespace == a.rule.Namespace }) {
			in.Rules = append(in.Rules, a.rule)
			s.expireAt(a.at.Add(arrival))
		}
	}
	in.Now, in.Waiting, s.stamp = now, s.waiting, view.Stamp{}
	if err := in.Observe(); err != nil {
		return nil, err
	}
	merged, err := merge.Merge(in)
	if err != nil {
		return nil, err
	}
	s.State, s.stamp, s.waiting = merged, stamp, merged.Waiting()
	s.expireAt(merged.NextExpiry())
	return s, nil
}

func (s *state) expireAt(at time.Time) {
	if !at.IsZero() && at.Before(s.until) {
		s.until = at
	}
}

// expect counts an admitted create until the cache has it.
func (s *state) expect(r *merge.Rule, now time.Time) {
	s.admitted = append(s.admitted, admitted{rule: r, at: now})
	s.expireAt(now.Add(arrival))
}

// discard forgets the merged states, which hold requests that were not committed.
func (ss *states) discard() {
	for _, s := range ss.cache {
		s.until = time.Time{}
	}
}

// warm brings the states up to date, and drops those of missing configurations, which anyone can name.
func (ss *states) warm(now time.Time, interrupted func() bool) {
	for name := range ss.cache {
		if ss.view.Configuration(name) == nil {
			delete(ss.cache, name)
		} else if !interrupted() {
			_, _ = ss.get(name, now) // a request meets the same error, and reports it
		}
	}
}
