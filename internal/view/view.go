// Package view is the process's cache of namespaces, configurations, rules and
// revisions. It keeps each object once, already parsed, and knows how far each
// watch has come, which admission needs in order to clear reservations safely.
// Everything that it returns is shared and must not be changed.
package view

import (
	"maps"
	"slices"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ecrmux/ecrmux/api/v1alpha1"
	"github.com/ecrmux/ecrmux/internal/merge"
	"github.com/ecrmux/ecrmux/internal/policy"
	"github.com/ecrmux/ecrmux/internal/revision"
	"github.com/ecrmux/ecrmux/internal/tree"
)

// View is safe for concurrent use.
type View struct {
	client client.WithWatch

	mu             sync.RWMutex
	namespaces     *store[*metav1.PartialObjectMetadata, *tree.Namespace]
	configurations *store[*v1alpha1.ReplicationConfiguration, *v1alpha1.ReplicationConfiguration]
	rules          *store[*v1alpha1.ReplicationRule, *merge.Rule]
	revisions      *store[*v1alpha1.ReplicationConfigurationRevision, *revision.Revision]
	listeners      []Listener

	// members is each configuration's rules, oldest first; histories, each registry's revisions.
	members   map[string]*members
	histories map[string]revision.History
	// names is the names of the rules in each namespace.
	names    map[string][]string
	seen     seen
	tree     *tree.Tree
	policies map[string]resolved
}

type members struct {
	rules []*merge.Rule
	// changes counts the changes that can alter a verdict. A creation is one.
	changes int
}

// resolved is a policy with what it was made from.
type resolved struct {
	uid        types.UID
	generation int64
	policy     *policy.Policy
}

// Listener is told of changes, under the view's lock: it may only enqueue work.
// before is nil for a creation, and after for a deletion. Any field may be nil.
type Listener struct {
	Namespace     func(before, after *tree.Namespace)
	Configuration func(before, after *v1alpha1.ReplicationConfiguration)
	Rule          func(before, after *merge.Rule)
	Revision      func(before, after *revision.Revision)
}

// New returns an empty view, which Start fills.
func New(c client.WithWatch) *View {
	v := &View{
		client: c, members: map[string]*members{}, histories: map[string]revision.History{},
		names: map[string][]string{}, policies: map[string]resolved{},
	}
	v.namespaces = newStore(&v.mu, func(o *metav1.PartialObjectMetadata) *tree.Namespace {
		return &tree.Namespace{Name: o.Name, UID: o.UID, Labels: o.Labels, Terminating: o.DeletionTimestamp != nil}
	}, v.namespaceChanged)
	v.configurations = newStore(&v.mu, trimmed[*v1alpha1.ReplicationConfiguration], v.configurationChanged)
	v.rules = newStore(&v.mu, func(o *v1alpha1.ReplicationRule) *merge.Rule { return merge.NewRule(trimmed(o)) }, v.ruleChanged)
	v.revisions = newStore(&v.mu, func(o *v1alpha1.ReplicationConfigurationRevision) *revision.Revision {
		return revision.New(trimmed(o))
	}, v.revisionChanged)
	v.rules.streamed = func(o *v1alpha1.ReplicationRule) { v.seen.note(o, time.Now()) }
	return v
}

func trimmed[O metav1.Object](o O) O {
	trim(o)
	return o
}

// Listen adds a listener, and first tells it of every object as if just created.
func (v *View) Listen(l Listener) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.listeners = append(v.listeners, l)
	replay(v.namespaces.items, l.Namespace)
	replay(v.configurations.items, l.Configuration)
	replay(v.rules.items, l.Rule)
	replay(v.revisions.items, l.Revision)
}

func replay[V any](items map[types.NamespacedName]item[*V], f func(before, after *V)) {
	for _, it := range items {
		tell(f, nil, it.value)
	}
}

func tell[V any](f func(before, after *V), before, after *V) {
	if f != nil {
		f(before, after)
	}
}

func (v *View) namespaceChanged(before, after *tree.Namespace) {
	if before != nil && after != nil && before.UID == after.UID && before.Terminating == after.Terminating && maps.Equal(before.Labels, after.Labels) {
		return
	}
	v.tree = nil
	for _, l := range v.listeners {
		tell(l.Namespace, before, after)
	}
}

func (v *View) configurationChanged(before, after *v1alpha1.ReplicationConfiguration) {
	if after == nil {
		delete(v.policies, before.Name)
	}
	for _, l := range v.listeners {
		tell(l.Configuration, before, after)
	}
}

func (v *View) ruleChanged(before, after *merge.Rule) {
	if before == nil {
		v.names[after.Namespace] = append(v.names[after.Namespace], after.Name)
	} else if after == nil {
		v.names[before.Namespace] = slices.DeleteFunc(v.names[before.Namespace], func(name string) bool { return name == before.Name })
		if len(v.names[before.Namespace]) == 0 {
			delete(v.names, before.Namespace)
		}
	}
	if before != nil {
		m := v.members[before.Configuration()]
		i, _ := slices.BinarySearchFunc(m.rules, before, merge.ByAge)
		m.rules = slices.Delete(m.rules, i, i+1)
	}
	if after != nil {
		m := v.members[after.Configuration()]
		if m == nil {
			m = &members{}
			v.members[after.Configuration()] = m
		}
		i, _ := slices.BinarySearchFunc(m.rules, after, merge.ByAge)
		m.rules = slices.Insert(m.rules, i, after)
	}
	for _, r := range []*merge.Rule{before, after} {
		if r == nil || v.members[r.Configuration()] == nil {
			continue
		}
		if m := v.members[r.Configuration()]; len(m.rules) == 0 {
			delete(v.members, r.Configuration())
		} else if merge.Matters(before, after) {
			m.changes++
		}
	}
	for _, l := range v.listeners {
		tell(l.Rule, before, after)
	}
}

func (v *View) revisionChanged(before, after *revision.Revision) {
	if before != nil {
		key := before.Labels[v1alpha1.LabelRegistry]
		v.histories[key] = v.histories[key].Without(before.Name)
	}
	if after != nil {
		key := after.Labels[v1alpha1.LabelRegistry]
		v.histories[key] = v.histories[key].With(after)
	}
	for _, l := range v.listeners {
		tell(l.Revision, before, after)
	}
}

// Wrote takes in the reply to a write, so that the next read has it. The view keeps the object.
func (v *View) Wrote(object client.Object) {
	switch o := object.(type) {
	case *v1alpha1.ReplicationRule:
		v.rules.wrote(o)
	case *v1alpha1.ReplicationConfiguration:
		v.configurations.wrote(o)
	case *v1alpha1.ReplicationConfigurationRevision:
		v.revisions.wrote(o)
	}
}

// Deleted takes a revision that has been deleted out of the view, ahead of the watch.
func (v *View) Deleted(r *revision.Revision) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.revisions.remove(types.NamespacedName{Name: r.Name}, Version(r.ResourceVersion))
}
