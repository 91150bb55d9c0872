package pack

import (
	"slices"
	"strings"

	"github.com/ecrmux/ecrmux/internal/route"
)

// item is a prefix that needs a filter slot. A prefix that is wanted both with
// and without deletes makes two items, as the two never share a rule.
type item struct {
	prefix string
	need   mask // what neither a foreign rule nor a shorter prefix gives it
	allow  mask // need, and what our shorter prefixes give it
}

// demand is a Problem in numbers.
type demand struct {
	alphabet
	items      []item // sorted by prefix
	unfiltered []mask // the rules for route.Everything, which no layout can avoid
	rules      int    // how many rules are left for the items
	filters    int    // per rule
}

// entry is a prefix with the targets that are wanted for it and those that
// foreign rules give it.
type entry struct {
	prefix        string
	want, foreign mask
}

// newDemand returns false if p wants more than maxTargets targets.
func newDemand(p Problem) (*demand, bool) {
	d := &demand{filters: p.Limits.FiltersPerRule}
	entries, ok := d.entries(p)
	if !ok {
		return nil, false
	}
	d.items = make([]item, 0, len(p.Want))
	// In sorted order a prefix comes right before those it covers, so a stack
	// holds the ones that cover the current entry, each with its running union.
	stack := []entry{{}}
	for _, e := range entries {
		for !strings.HasPrefix(e.prefix, stack[len(stack)-1].prefix) {
			stack = stack[:len(stack)-1]
		}
		above := stack[len(stack)-1]
		all := entry{e.prefix, e.want | above.want, e.foreign | above.foreign}
		stack = append(stack, all)
		allow := all.want &^ all.foreign
		for _, side := range [2]mask{^d.deletes, d.deletes} {
			switch need := allow & side &^ above.want; {
			case need == 0:
			case e.prefix == route.Everything:
				d.unfiltered = append(d.unfiltered, need)
			default:
				d.items = append(d.items, item{e.prefix, need, allow & side})
			}
		}
	}
	d.rules = p.Limits.Rules - len(p.Foreign) - len(d.unfiltered)
	return d, true
}

// entries lists the wanted and the foreign prefixes in order. Where a prefix
// is both, its foreign entries come first.
func (d *demand) entries(p Problem) ([]entry, bool) {
	prefixes := make([]string, 0, len(p.Want))
	for prefix := range p.Want {
		prefixes = append(prefixes, prefix)
	}
	radixSort(prefixes, make([]string, len(prefixes)), 0)
	wanted := make([]entry, len(prefixes))
	for i, prefix := range prefixes {
		want, ok := d.add(p.Want[prefix])
		if !ok {
			return nil, false
		}
		wanted[i] = entry{prefix: prefix, want: want}
	}

	var foreign []entry
	for _, r := range p.Foreign {
		if m := d.known(r); m != 0 {
			for _, prefix := range r.Prefixes {
				foreign = append(foreign, entry{prefix: prefix, foreign: m})
			}
		}
	}
	if len(foreign) == 0 {
		return wanted, true
	}
	slices.SortFunc(foreign, func(a, b entry) int { return strings.Compare(a.prefix, b.prefix) })
	all := make([]entry, 0, len(wanted)+len(foreign))
	for _, e := range wanted {
		for len(foreign) > 0 && foreign[0].prefix <= e.prefix {
			all, foreign = append(all, foreign[0]), foreign[1:]
		}
		all = append(all, e)
	}
	return all, true
}

// mayFit applies the limits that no choice of layout can get around.
func (d *demand) mayFit(p Problem) bool {
	if d.rules < 0 || len(d.items) > 0 && (d.filters < 1 || d.chunks(len(d.items)) > d.rules) {
		return false
	}
	// Every wanted destination ends up in one of our rules or in a foreign one.
	destinations := route.Destinations(p.Foreign)
	for _, t := range d.targets {
		if !slices.Contains(destinations, t.Destination) {
			destinations = append(destinations, t.Destination)
		}
	}
	return len(destinations) <= p.Limits.Destinations
}

// chunks returns how many rules n filters take.
func (d *demand) chunks(n int) int {
	if n == 0 {
		return 0
	}
	return (n-1)/d.filters + 1
}
