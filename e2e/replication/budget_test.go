package replication

import (
	"fmt"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/ecrmux/ecrmux/api/v1alpha1"
	"github.com/ecrmux/ecrmux/internal/health"
	"github.com/ecrmux/ecrmux/internal/registry"
	"github.com/ecrmux/ecrmux/internal/sandbox"
	"github.com/ecrmux/ecrmux/internal/sandbox/sandboxtest"
)

func TestBudget(t *testing.T) {
	t.Parallel()
	const teams, rules, repositoriesEach, rate = 10, 1000, 10, 200
	team := func(i int) string { return fmt.Sprint("team", i%teams) }
	s := newSite(t, sandboxtest.Start(t, sandbox.Options{
		Replicas: 1, NoWebhooks: true, Flags: []string{"--leader-elect=false", "--replication-check-rate=0"},
	}), "us-east-1")
	for i := range teams {
		s.namespace(t, team(i), nil)
	}
	all := make([]*v1alpha1.ReplicationRule, rules)
	var group errgroup.Group
	group.SetLimit(16)
	for i := range rules {
		all[i] = s.newRule(team(i), fmt.Sprint("r", i), fmt.Sprintf("%s/%d/", team(i), i), to(home, "us-west-2"))
		group.Go(func() error { return s.Client.Create(t.Context(), all[i]) })
	}
	sandboxtest.Must(t, group.Wait())
	for _, rule := range all {
		sandboxtest.WaitCondition(t, s.Client, rule, v1alpha1.ConditionReady, v1alpha1.ReasonProgrammed)
	}

	replica := s.Replicas()[0]
	sandboxtest.Must(t, replica.Stop(t.Context()))
	replica.Flags = append(replica.Flags, fmt.Sprint("--replication-check-rate=", rate))
	sandboxtest.Must(t, replica.Start(t.Context()))
	s.replicating(t, all[0], health.ReasonNoImages)

	start, before := time.Now(), samplingCalls(s.registry)
	for i := range rules {
		for j := range repositoriesEach {
			s.push(t, fmt.Sprintf("%s/%d/app%d", team(i), i, j), "v1")
		}
	}
	s.awaitCalls(t, registry.ActionDescribeImages, rules/2)
	s.route(t, "newcomer", to(home, "eu-west-1"))
	if visits := s.registry.Calls(registry.ActionDescribeImages); visits >= 2*rules {
		t.Errorf("a new rule was programmed only after %d visits", visits)
	}
	for _, rule := range all {
		s.replicating(t, rule, health.ReasonReplicated)
	}

	calls, took := samplingCalls(s.registry)-before, time.Since(start)
	t.Logf("%d calls in %s, at a budget of %d a second", calls, took.Round(time.Millisecond), rate)
	metrics, err := replica.Metrics(t.Context())
	sandboxtest.Must(t, err)
	if resident, found := metrics.Value("process_resident_memory_bytes"); found {
		t.Logf("the controller holds %.0f MB", resident/1e6)
	}
	if allowed := int(took.Seconds()*rate) + 2; calls > allowed { // one call may be saved up, and one in flight
		t.Errorf("%d calls in %s; the budget allows %d", calls, took, allowed)
	}
	if visits := s.registry.Calls(registry.ActionDescribeImages); visits >= rules*repositoriesEach/2 {
		t.Errorf("it took %d visits to reach every rule, so rules are not taken in turn", visits)
	}
}
