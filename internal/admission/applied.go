package admission

import (
	"encoding/json"

	corev1 "k8s.io/api/core/v1"

	"github.com/ecrmux/ecrmux/api/v1alpha1"
)

// AsApplied puts back the admin's filter lists that client-side `kubectl apply` has
// dropped for being null, as they are when every item is commented out. Without
// them the rules would replicate every repository. old is nil for a create.
func AsApplied(config, old *v1alpha1.ReplicationConfiguration) *v1alpha1.ReplicationConfiguration {
	text := config.Annotations[corev1.LastAppliedConfigAnnotation]
	if old != nil && old.Annotations[corev1.LastAppliedConfigAnnotation] == text {
		return config // the annotation is from an earlier request
	}
	var applied v1alpha1.ReplicationConfiguration
	if json.Unmarshal([]byte(text), &applied) != nil || applied.Spec.ReplicationConfiguration == nil || config.Spec.ReplicationConfiguration == nil {
		return config
	}
	config = config.DeepCopy()
	rules := config.Spec.ReplicationConfiguration.Rules
	for i, r := range applied.Spec.ReplicationConfiguration.Rules {
		if i < len(rules) && rules[i].RepositoryFilters == nil && len(r.RepositoryFilters) == 0 {
			rules[i].RepositoryFilters = r.RepositoryFilters
		}
	}
	return config
}
