// Package v1alpha1 holds the kinds of the ecrmux.dev API group.
//
// +kubebuilder:object:generate=true
// +groupName=ecrmux.dev
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is the group and version of these kinds.
var GroupVersion = schema.GroupVersion{Group: "ecrmux.dev", Version: "v1alpha1"}

// AddToScheme registers these kinds.
func AddToScheme(s *runtime.Scheme) error {
	s.AddKnownTypes(GroupVersion,
		&ReplicationRule{}, &ReplicationRuleList{},
		&ReplicationConfiguration{}, &ReplicationConfigurationList{},
		&ReplicationConfigurationRevision{}, &ReplicationConfigurationRevisionList{},
		&ReplicationBackfill{}, &ReplicationBackfillList{},
	)
	metav1.AddToGroupVersion(s, GroupVersion)
	return nil
}
