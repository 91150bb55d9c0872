package view

import (
	"maps"
	"slices"
	"time"

	"github.com/ecrmux/ecrmux/api/v1alpha1"
	"github.com/ecrmux/ecrmux/internal/merge"
	"github.com/ecrmux/ecrmux/internal/policy"
	"github.com/ecrmux/ecrmux/internal/propagate"
	"github.com/ecrmux/ecrmux/internal/revision"
	"github.com/ecrmux/ecrmux/internal/route"
	"github.com/ecrmux/ecrmux/internal/tree"
)

// Rule returns a rule, or nil.
func (v *View) Rule(namespace, name string) *merge.Rule {
	v.mu.RLock()
	defer v.mu.RUnlock()
	return v.rules.get(namespace, name)
}

// RulesIn returns the rules of a namespace, in no order.
func (v *View) RulesIn(namespace string) []*merge.Rule {
	v.mu.RLock()
	defer v.mu.RUnlock()
	rules := make([]*merge.Rule, len(v.names[namespace]))
	for i, name := range v.names[namespace] {
		rules[i] = v.rules.get(namespace, name)
	}
	return rules
}

// RulesOf returns the rules of a configuration, oldest first.
func (v *View) RulesOf(configuration string) []*merge.Rule {
	v.mu.RLock()
	defer v.mu.RUnlock()
	if m := v.members[configuration]; m != nil {
		return slices.Clone(m.rules)
	}
	return nil
}

// HasNamespace reports whether a namespace is known.
func (v *View) HasNamespace(name string) bool {
	v.mu.RLock()
	defer v.mu.RUnlock()
	return v.namespaces.get("", name) != nil
}

// Configuration returns a configuration, or nil.
func (v *View) Configuration(name string) *v1alpha1.ReplicationConfiguration {
	v.mu.RLock()
	defer v.mu.RUnlock()
	return v.configurations.get("", name)
}

// Configurations returns every configuration, in no order.
func (v *View) Configurations() []*v1alpha1.ReplicationConfiguration {
	v.mu.RLock()
	defer v.mu.RUnlock()
	all := make([]*v1alpha1.ReplicationConfiguration, 0, len(v.configurations.items))
	for _, it := range v.configurations.items {
		all = append(all, it.value)
	}
	return all
}

// History returns a registry's revisions.
func (v *View) History(registry route.Destination) revision.History {
	v.mu.RLock()
	defer v.mu.RUnlock()
	return v.histories[revision.Key(registry)]
}

// Tree returns the namespaces.
func (v *View) Tree() *tree.Tree {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.linked()
}

// World returns the namespaces and the rules, for propagation.
func (v *View) World() propagate.World {
	return propagate.World{Tree: v.Tree(), Rule: v.Rule, Now: time.Now()}
}

func (v *View) linked() *tree.Tree {
	if v.tree == nil {
		all := make([]tree.Namespace, 0, len(v.namespaces.items))
		for _, it := range v.namespaces.items {
			all = append(all, *it.value)
		}
		v.tree = tree.New(all)
	}
	return v.tree
}

// Stamp identifies all that a snapshot's verdicts depend on, but for the time.
type Stamp struct {
	tree    *tree.Tree
	config  *v1alpha1.ReplicationConfiguration
	members *members
	changes int
	history **revision.Revision
}

// AddsTo reports whether no more has happened since earlier than the creation of n
// rules, and the merger's own writes to revisions and to the configuration's status.
func (s Stamp) AddsTo(earlier Stamp, n int) bool {
	a, b := s.config, earlier.config
	return s.tree == earlier.tree && s.members == earlier.members && s.changes == earlier.changes+n && a != nil && b != nil &&
		a.UID == b.UID && a.Generation == b.Generation && maps.Equal(a.Annotations, b.Annotations) && merge.Registry(a) == merge.Registry(b)
}

// Stamp returns a value that changes whenever a configuration's snapshot does.
func (v *View) Stamp(configuration string) Stamp {
	v.mu.Lock()
	defer v.mu.Unlock()
	stamp := Stamp{tree: v.linked(), config: v.configurations.get("", configuration)}
	if m := v.members[configuration]; m != nil {
		stamp.members, stamp.changes = m, m.changes
	}
	if history := v.histories[revision.Key(merge.Registry(stamp.config))]; len(history) > 0 {
		stamp.history = &history[0] // each change makes a new slice
	}
	return stamp
}

// Snapshot returns, as of one moment, a configuration (nil if it is missing), its
// policy, its rules and the revisions of the registry in its status.
func (v *View) Snapshot(configuration string) merge.Input {
	v.mu.Lock()
	defer v.mu.Unlock()
	config := v.configurations.get("", configuration)
	in := merge.Input{Config: config, Policy: v.policy(config), History: v.histories[revision.Key(merge.Registry(config))]}
	if m := v.members[configuration]; m != nil {
		in.Rules = slices.Clone(m.rules)
	}
	return in
}

func (v *View) policy(config *v1alpha1.ReplicationConfiguration) *policy.Policy {
	if config == nil {
		return policy.New(&v1alpha1.ReplicationConfigurationSpec{}, v.linked())
	}
	r := v.policies[config.Name]
	if r.uid != config.UID || r.generation != config.Generation || r.policy.Tree() != v.linked() {
		r = resolved{uid: config.UID, generation: config.Generation, policy: policy.New(config.Spec.DeepCopy(), v.linked())}
		v.policies[config.Name] = r
	}
	return r.policy
}
