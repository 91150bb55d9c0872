package preview

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ecrmux/ecrmux/api/v1alpha1"
	"github.com/ecrmux/ecrmux/internal/policy"
	"github.com/ecrmux/ecrmux/internal/route"
)

// The bounds that only the configuration's schema sets.
const (
	maxAdminRules        = 100
	maxGrants            = 2000
	maxGrantDestinations = 50
	maxGrantName         = 253
	maxHistory           = 100
)

// locator tells a configuration's registry.
type locator = func(*v1alpha1.ReplicationConfiguration) route.Destination

// checkConfiguration refuses what the API server and the webhook would, short of
// the quota. earlier is the configurations that have a better right to a registry.
func checkConfiguration(config *v1alpha1.ReplicationConfiguration, earlier []*v1alpha1.ReplicationConfiguration, locate locator) field.ErrorList {
	source := locate(config)
	errs := append(policy.CheckConfiguration(&config.Spec, source), checkSchema(&config.Spec)...)
	for _, other := range earlier {
		if other.Name != config.Name && locate(other) == source {
			errs = append(errs, field.Forbidden(policy.SpecPath.Child("region"), fmt.Sprintf(
				"configuration %q already manages this registry, and ECR has only one replication configuration for each; name another region or role", other.Name)))
		}
	}
	return errs
}

func checkSchema(spec *v1alpha1.ReplicationConfigurationSpec) field.ErrorList {
	var errs field.ErrorList
	path := policy.SpecPath
	atMost := func(path *field.Path, n, most int) {
		if n > most {
			errs = append(errs, field.TooMany(path, n, most))
		}
	}
	if spec.ExternalID != "" && spec.RoleARN == "" {
		errs = append(errs, field.Forbidden(path.Child("externalID"), "externalID needs roleARN"))
	}
	if spec.Rollout.Revision != "" && spec.Rollout.Mode != v1alpha1.RolloutManual {
		errs = append(errs, field.Forbidden(path.Child("rollout", "revision"), "revision needs mode Manual; to leave an approved revision, set revision: null"))
	}
	if n := spec.RevisionHistoryLimit; n < 0 || n > maxHistory {
		errs = append(errs, field.Invalid(path.Child("revisionHistoryLimit"), n, fmt.Sprintf("give 1 to %d", maxHistory)))
	}
	if n := spec.Limits.FiltersPerNamespace; n < 0 {
		errs = append(errs, field.Invalid(path.Child("limits", "filtersPerNamespace"), n, "give at least 1"))
	}
	if n := spec.Limits.DestinationsPerNamespace; n < 0 {
		errs = append(errs, field.Invalid(path.Child("limits", "destinationsPerNamespace"), n, "give at least 1"))
	}
	if spec.ReplicationConfiguration != nil {
		atMost(policy.AdminRulesPath, len(spec.ReplicationConfiguration.Rules), maxAdminRules)
	}
	atMost(path.Child("grants"), len(spec.Grants), maxGrants)
	names := map[string]bool{}
	for i, g := range spec.Grants {
		grant := path.Child("grants").Index(i)
		switch {
		case g.Name == "":
			errs = append(errs, field.Required(grant.Child("name"), ""))
		case len(g.Name) > maxGrantName:
			errs = append(errs, field.TooLong(grant.Child("name"), "", maxGrantName))
		case names[g.Name]:
			errs = append(errs, field.Duplicate(grant.Child("name"), g.Name))
		}
		names[g.Name] = true
		atMost(grant.Child("destinations"), len(g.Destinations), maxGrantDestinations)
	}
	return errs
}
