package operations

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ecrmux/ecrmux/api/v1alpha1"
)

type status = v1alpha1.ReplicationConfigurationStatus

func pending(added, withdrawn int32) func(*status) bool {
	return func(s *status) bool {
		return s.Pending != nil && s.Pending.Added == added && s.Pending.Withdrawn == withdrawn
	}
}

func TestManualApprovalAndRollback(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.ecr.SetRules(s.foreign(ireland, "old"))
	s.keep(to("old", ireland))
	s.configure(spec{Rollout: v1alpha1.Rollout{Mode: v1alpha1.RolloutManual}})
	s.create(s.rule("app", oregon))
	s.waitReady(s.rule("app"), v1alpha1.ReasonAwaitingApproval)
	first := s.waitStatus("one route to wait", pending(1, 0)).LatestRevision
	s.pin("no-such-revision")
	s.wantText(s.waitReady(s.config(), v1alpha1.ReasonAwaitingApproval), "does not exist")
	s.waitPass()
	s.wantWrites(0)

	s.pin(first)
	s.waitReady(s.rule("app"), v1alpha1.ReasonProgrammed)
	s.must(s.holds(to("old", ireland), to("app", oregon)))

	s.redirect("app", ireland)
	s.waitReady(s.rule("app"), v1alpha1.ReasonAwaitingApproval)
	second := s.waitStatus("the edit to wait", pending(1, 1)).LatestRevision
	s.wantWrites(1)
	s.pin(second)
	s.waitRoutes(to("old", ireland), to("app", ireland))

	s.pin(first)
	s.waitRoutes(to("old", ireland), to("app", oregon))
	s.waitStatus("the rollback", func(s *status) bool { return s.ActiveRevision == first && s.LatestRevision == second })
	s.ecr.SetRules(s.foreign(ireland, "old"), s.foreign(hongKong, "new"))
	s.waitRoutes(to("old", ireland), to("new", hongKong), to("app", oregon))

	s.reconfigure(func(sp *spec) { sp.Rollout = v1alpha1.Rollout{Mode: v1alpha1.RolloutAutomatic} })
	s.waitRoutes(to("old", ireland), to("new", hongKong), to("app", ireland))
}

func TestRevisionsAreRenumberedAndPruned(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.configure(spec{RevisionHistoryLimit: 2})
	s.program("app", oregon)
	numbers := func() map[string]int64 {
		all := map[string]int64{}
		for _, r := range s.revisions() {
			all[r.Name] = r.Spec.Revision
		}
		return all
	}
	a := s.waitStatus("the rule", func(s *status) bool { return s.AcceptedRules == 1 }).ActiveRevision
	before := numbers()[a]

	patch(s, s.rule("app"), func(r *v1alpha1.ReplicationRule) { r.Spec.DeleteReplication = &v1alpha1.DeleteReplication{} })
	s.waitReady(s.rule("app"), v1alpha1.ReasonProgrammed)
	s.wantWrites(1)
	for _, region := range []string{ireland, oregon} {
		s.redirect("app", region)
		s.waitReady(s.rule("app"), v1alpha1.ReasonProgrammed)
	}
	if after := numbers(); after[a] != before+2 || len(after) != 2 {
		t.Errorf("%s had number %d, and after a no-op, B and A again the history is %v", a, before, after)
	}
}

func TestDeletionPolicies(t *testing.T) {
	t.Parallel()
	for policy, left := range map[v1alpha1.DeletionPolicy][]string{
		v1alpha1.DeletionRetain: {to("old", ireland), to("app", oregon)},
		v1alpha1.DeletionDelete: {to("old", ireland)},
	} {
		t.Run(string(policy), func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			s.ecr.SetRules(s.foreign(ireland, "old"))
			s.keep(to("old", ireland))
			s.configure(spec{DeletionPolicy: policy})
			s.program("app", oregon)
			s.program("old", ireland)
			s.delete(s.config())
			s.waitGone(s.config())
			s.waitReady(s.rule("app"), v1alpha1.ReasonConfigurationNotFound)
			s.must(s.holds(left...))

			// The revisions outlive the configuration, so its successor knows which routes are ours.
			s.configure(spec{})
			s.waitReady(s.rule("app"), v1alpha1.ReasonProgrammed)
			s.delete(s.rule("app"))
			s.waitRoutes(to("old", ireland))
		})
	}
}

// record is an audit record.
type record struct {
	Time                                    time.Time
	Audit, Action, Configuration, Registry  string
	Prefix, Destination, Rule, Grant, Cause string
	Generation                              int64
	Revision, RequestID                     string
}

func (s *site) records() (records []record) {
	for line := range strings.Lines(s.cluster.Replicas()[0].Log()) {
		var r record
		if json.Unmarshal([]byte(line), &r) == nil && r.Audit == "route" && r.Configuration == s.name {
			records = append(records, r)
		}
	}
	return records
}

func TestAuditRecords(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.configure(spec{Grants: []v1alpha1.Grant{{Name: "apps", Namespaces: []string{s.name}, Prefixes: []string{"app/"}}}})
	s.program("app", oregon)
	s.ecr.SetRules()
	s.waitRoutes(to("app", oregon))
	s.redirect("app", ireland)
	s.waitRoutes(to("app", ireland))
	s.delete(s.rule("app"))
	s.waitRoutes()
	s.waitPass()

	writes := s.ecr.Writes()
	if len(writes) != 4 {
		t.Fatalf("%d writes, want 4", len(writes))
	}
	var have []string
	for _, r := range s.records() {
		have = append(have, fmt.Sprint(r.Action, " ", r.Destination, " ", r.Generation, " ", r.Cause, " ", r.RequestID))
		if r.Time.IsZero() || r.Revision == "" || r.Prefix != "app/" || r.Rule != s.name+"/app" || r.Grant != "apps" || r.Registry != s.account+"/"+s.name {
			t.Errorf("wrong or incomplete: %+v", r)
		}
	}
	want := []string{
		"added 111122223333/us-west-2 1 Accepted " + writes[0].RequestID,
		"repaired 111122223333/us-west-2 1 Drift " + writes[1].RequestID,
		"withdrawn 111122223333/us-west-2 2 RuleChanged " + writes[2].RequestID,
		"added 111122223333/eu-west-1 2 Accepted " + writes[2].RequestID,
		"withdrawn 111122223333/eu-west-1 0 RuleDeleted " + writes[3].RequestID,
	}
	if !slices.Equal(have, want) {
		t.Errorf("records:\n%s\nwant:\n%s", strings.Join(have, "\n"), strings.Join(want, "\n"))
	}
}
