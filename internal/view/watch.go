package view

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ecrmux/ecrmux/api/v1alpha1"
)

// +kubebuilder:rbac:groups="",resources=namespaces,verbs=get;list;watch
// +kubebuilder:rbac:groups=ecrmux.dev,resources=replicationrules;replicationconfigurations;replicationconfigurationrevisions,verbs=get;list;watch

const (
	pageSize = 250
	// catchUpTimeout ends the wait for a watch that has stalled.
	catchUpTimeout = 30 * time.Second
)

// feed is one kind's watch.
type feed struct {
	kind    schema.GroupVersionKind
	newList func() client.ObjectList
	store   interface {
		cache.ReflectorStore
		await(ctx context.Context, version uint64) error
		held() map[types.NamespacedName]types.UID
		awaitGone(ctx context.Context, key types.NamespacedName, uid types.UID) error
	}
}

var (
	namespaceKind     = corev1.SchemeGroupVersion.WithKind("Namespace")
	configurationKind = v1alpha1.GroupVersion.WithKind("ReplicationConfiguration")
	ruleKind          = v1alpha1.GroupVersion.WithKind("ReplicationRule")
)

func (v *View) feeds() []feed {
	return []feed{
		{namespaceKind, func() client.ObjectList { return metadataList(namespaceKind) }, v.namespaces},
		{configurationKind, func() client.ObjectList { return &v1alpha1.ReplicationConfigurationList{} }, v.configurations},
		{ruleKind, func() client.ObjectList { return &v1alpha1.ReplicationRuleList{} }, v.rules},
		{v1alpha1.GroupVersion.WithKind("ReplicationConfigurationRevision"), func() client.ObjectList { return &v1alpha1.ReplicationConfigurationRevisionList{} }, v.revisions},
	}
}

func metadataList(kind schema.GroupVersionKind) *metav1.PartialObjectMetadataList {
	list := &metav1.PartialObjectMetadataList{}
	list.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
	return list
}

// Start watches until ctx ends.
func (v *View) Start(ctx context.Context) error {
	var group errgroup.Group
	for _, f := range v.feeds() {
		reflector := cache.NewReflectorWithOptions(pagedWatch{&cache.ListWatch{
			ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
				// With no resource version the list is current, where "0" would allow any stale one.
				list := f.newList()
				if err := v.client.List(ctx, list, client.Limit(pageSize), client.Continue(options.Continue)); err != nil {
					return nil, err
				}
				return list, meta.EachListItem(list, func(o runtime.Object) error {
					if object, ok := o.(metav1.Object); ok {
						trim(object)
					}
					return nil
				})
			},
			WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
				return v.client.Watch(ctx, f.newList(), &client.ListOptions{Raw: &options})
			},
		}}, nil, f.store, cache.ReflectorOptions{
			Name: f.kind.Kind, TypeDescription: f.kind.Kind,
			// Admission judges from this cache, so it must be back soon after the API server is.
			Backoff: &wait.Backoff{Duration: 100 * time.Millisecond, Factor: 2, Jitter: 1, Steps: 6, Cap: 2 * time.Second},
		})
		group.Go(func() error {
			reflector.RunWithContext(ctx)
			return nil
		})
	}
	return group.Wait()
}

// pagedWatch turns streaming lists off: they would hold every object untrimmed until the last has come.
type pagedWatch struct{ *cache.ListWatch }

func (pagedWatch) IsWatchListSemanticsUnSupported() bool { return true }

// trim drops the bulky metadata that ecrmux never reads.
func trim(object metav1.Object) {
	object.SetManagedFields(nil)
	annotations := object.GetAnnotations()
	if delete(annotations, corev1.LastAppliedConfigAnnotation); len(annotations) == 0 {
		object.SetAnnotations(nil)
	}
}

// AwaitSync returns once every kind has been listed.
func (v *View) AwaitSync(ctx context.Context) error {
	for _, f := range v.feeds() {
		if err := f.store.await(ctx, 1); err != nil {
			return err
		}
	}
	return nil
}

// Ready is a readiness check that passes once every kind has been listed.
func (v *View) Ready(*http.Request) error {
	v.mu.RLock()
	defer v.mu.RUnlock()
	if min(v.namespaces.version, v.configurations.version, v.rules.version, v.revisions.version) == 0 {
		return errors.New("the caches are not synced")
	}
	return nil
}

// CatchUp returns once the view holds every object that is stored now, and none that has been deleted.
func (v *View) CatchUp(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, catchUpTimeout)
	defer cancel()
	for _, f := range v.feeds() {
		var newest uint64
		gone := f.store.held()
		for token, more := "", true; more; more = token != "" {
			list := metadataList(f.kind)
			if err := v.client.List(ctx, list, client.Limit(pageSize), client.Continue(token)); err != nil {
				return fmt.Errorf("listing %s: %w", f.kind.Kind, err)
			}
			for i := range list.Items {
				newest = max(newest, Version(list.Items[i].ResourceVersion))
				delete(gone, client.ObjectKeyFromObject(&list.Items[i]))
			}
			token = list.Continue
		}
		if err := f.store.await(ctx, newest); err != nil {
			return err
		}
		for key, uid := range gone {
			if err := f.store.awaitGone(ctx, key, uid); err != nil {
				return err
			}
		}
	}
	return nil
}

// AwaitRules returns once the view has every change to rules up to a version.
func (v *View) AwaitRules(ctx context.Context, version uint64) error {
	return v.rules.await(ctx, version)
}

// RefreshNamespace returns once the view has a namespace as it is stored now.
func (v *View) RefreshNamespace(ctx context.Context, name string) error {
	return v.namespaces.refresh(ctx, v.client, namespaceKind, types.NamespacedName{Name: name})
}

// RefreshConfiguration returns once the view has a configuration as it is stored now.
func (v *View) RefreshConfiguration(ctx context.Context, name string) error {
	return v.configurations.refresh(ctx, v.client, configurationKind, types.NamespacedName{Name: name})
}

// RefreshRule returns once the view has a rule as it is stored now.
func (v *View) RefreshRule(ctx context.Context, namespace, name string) error {
	return v.rules.refresh(ctx, v.client, ruleKind, types.NamespacedName{Namespace: namespace, Name: name})
}
