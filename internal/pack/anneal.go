package pack

import (
	"cmp"
	"slices"
)

var (
	heatPct     int64 = 4
	useFilter         = true
	finishSteps       = 200_000
)

// annealer searches for the shapes of the rules. A move gives one rule another
// shape; it is taken if the balanced plan has less strain, or not much more.
type annealer struct {
	*search
	strains map[uint64]int64 // of the sets of rules tried so far, by fingerprint
	rounded map[uint64]bool  // the sets of rules that rounding has failed on

	// About the current plan:
	now      balancer
	worth    map[mask]int64 // see saving
	reliance [maxShapes]struct {
		known        bool
		lacks, allow mask
	}
	savers []saver // scratch
}

type saver struct{ each, amount int64 }

func newAnnealer(s *search) *annealer {
	return &annealer{search: s, strains: map[uint64]int64{}, rounded: map[uint64]bool{}, worth: map[mask]int64{}}
}

// anneal returns a plan that fits, in whole items, or nil. It uses up p, which
// may be nil and must not have too many rules.
func (a *annealer) anneal(p *plan, budget int) *plan {
	if p == nil {
		return nil
	}
	end := a.steps + budget
	a.adopt(p.balancer())
	a.now.fill()
	strain, print := a.now.balance(anyPrice), p.fingerprint()
	if done := a.finish(&a.now, print); done != nil {
		return done
	}
	trial := a.newPlan()
	for a.steps < end {
		a.steps += 20
		k, shape := a.propose()
		if shape == 0 || shape == a.now.shape[k] {
			continue
		}
		// The tolerance falls to nothing as the budget runs out.
		heat := a.ruleSize() * heatPct / 100 * int64(end-a.steps) / int64(budget)
		luck := int64(a.random(unit))
		goal := strain + max(heat, 0)*luck/unit*luck/unit
		next := print - scramble(uint64(a.now.shape[k])) + scramble(uint64(shape))
		if known, ok := a.strains[next]; ok && known > goal {
			continue
		}
		// By duality a move cannot save more than the new rule is worth at
		// today's prices, less what the old one is.
		if loss := (a.now.price[k]-1)*a.ruleSize() - a.saving(shape); useFilter && strain*strain+2*loss > goal*goal {
			continue
		}
		trial.set(a.now.plan)
		if trial.addRule(shape) < 0 {
			continue
		}
		b := trial.balancer()
		b.dropRule(k)
		a.strains[next] = b.balance(goal)
		if done := a.finish(&b, next); done != nil {
			return done
		}
		if a.strains[next] <= goal {
			trial, strain, print = a.now.plan, a.strains[next], next
			a.adopt(b)
		}
	}
	return nil
}

func (a *annealer) adopt(b balancer) {
	a.now = b
	clear(a.worth)
	clear(a.reliance[:])
}

// fingerprint identifies the plan's rules, whatever their order.
func (p *plan) fingerprint() uint64 {
	var sum uint64
	for m := p.active; m != 0; m &= m - 1 {
		sum += uint64(p.bins[m.first()]) * scramble(uint64(p.shape[m.first()]))
	}
	return sum
}

// finish tries to turn a balanced plan into one that fits in whole items.
func (a *annealer) finish(b *balancer, fingerprint uint64) *plan {
	if !b.promising() || a.rounded[fingerprint] {
		return nil
	}
	a.rounded[fingerprint] = true
	p := b.clone()
	p.round()
	if !p.repair(min(finishSteps, 2000*len(a.classes))) {
		return nil
	}
	return p
}

// propose picks a rule, by its shape's place, and a shape to give it that
// leaves every class a cover. The shape is 0 if the pick came to nothing.
func (a *annealer) propose() (int, mask) {
	p := a.now.plan
	k := a.pick(p.active)
	r := &a.reliance[k]
	if !r.known {
		r.lacks, r.allow = p.reliance(k)
		r.known = true
	}
	// Drawing an item favours the large classes, drawing a class the rare ones.
	c := a.classOf[a.random(len(a.classOf))]
	if a.random(4) == 0 {
		c = a.random(len(a.classes))
	}
	cover := p.flows[c][a.random(len(p.flows[c]))].cover
	one := a.pick(cover)
	var shape mask
	switch n := a.random(16); {
	case n < 3: // one more of a kind
		shape = p.shape[one]
	case n < 9: // one slot where the class now takes two
		shape = p.shape[one]
		if cover &^= 1 << one; cover != 0 {
			shape |= p.shape[a.pick(cover)]
		}
	case n < 11: // one slot for the whole class
		shape = a.classes[c].need
	case n < 13: // the part of the rule that the class could share
		shape = p.shape[k] & a.classes[c].allow
	case n < 15: // what the class needs besides some rule that it can use
		shape = a.classes[c].need &^ p.shape[a.pick(p.usable[c])]
	default: // what a rule has that another lacks
		shape = p.shape[one] &^ p.shape[a.pick(p.active)]
	}
	return k, a.closure(shape&r.allow | r.lacks)
}

func (s *search) pick(set shapeSet) int { return set.nth(s.random(set.size())) }

// saving returns what one more rule of a shape is worth at the current prices:
// what the items that gain most from it would stop paying for other rules.
func (a *annealer) saving(shape mask) int64 {
	b := &a.now
	if k := b.find(shape); k >= 0 {
		return (b.price[k] - 1) * a.ruleSize()
	}
	if worth, ok := a.worth[shape]; ok {
		return worth
	}
	a.savers = a.savers[:0]
	for c := range a.classes {
		cl := &a.classes[c]
		if !shape.within(cl.allow) || shape&cl.need == 0 {
			continue
		}
		paid, rest := b.price.of(b.flows[c][0].cover), int64(0)
		if !cl.need.within(shape) {
			_, rest = b.cheapest(cl.need&^shape, b.usable[c], &b.price, paid)
		}
		if paid > rest {
			a.savers = append(a.savers, saver{paid - rest, int64(len(cl.items)) * unit})
		}
	}
	a.steps += len(a.classes)/2 + 10*len(a.savers)
	slices.SortFunc(a.savers, func(x, y saver) int { return cmp.Compare(y.each, x.each) })
	worth, room := int64(0), a.ruleSize()
	for _, s := range a.savers {
		amount := min(s.amount, room)
		worth, room = worth+s.each*amount, room-amount
	}
	a.worth[shape] = worth
	return worth
}
