package rollout

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/ecrmux/ecrmux/api/v1alpha1"
	"github.com/ecrmux/ecrmux/internal/merge"
	"github.com/ecrmux/ecrmux/internal/policy"
	"github.com/ecrmux/ecrmux/internal/registry"
	"github.com/ecrmux/ecrmux/internal/revision"
	"github.com/ecrmux/ecrmux/internal/route"
)

// ErrStale says that the configuration changed after the snapshot. The change
// will bring on another pass.
var ErrStale = errors.New("the configuration has changed")

// pass is one run of the engine.
type pass struct {
	*Engine
	registry Registry
	in       merge.Input
	out      *Outcome

	// failure is the error from AWS that stands in this pass's way.
	failure error
	// unsure says that the read may predate our last write.
	unsure bool
	// refused is the revisions that ECR has refused in this pass.
	refused []string
}

func (p *pass) run(ctx context.Context, region string) error {
	if !p.read(ctx, region) {
		return nil
	}
	config := p.in.Config
	if errs := policy.CheckConfiguration(&config.Spec, p.in.Source); len(errs) > 0 && !p.vacating() {
		p.block(v1alpha1.ReasonInvalid, "configuration %q is invalid, so nothing is written: %s", config.Name, merge.Describe(errs))
		return nil
	}
	rival, release := p.Cluster.Claim(config, p.in.Source)
	defer release()
	if rival != "" {
		p.block(v1alpha1.ReasonInvalid, "configuration %q already manages registry %s; use that one, and delete %q", rival, p.in.Source, config.Name)
		return nil
	}
	p.in.History = p.Cluster.History(p.in.Source)
	if p.failure == nil {
		if err := p.retireLapsed(ctx); err != nil {
			return err
		}
	}
	p.rejections.restore(p.in)
	if p.failure == nil && !merge.Paused(config.Annotations) {
		p.rejections.lift(p.Now())
	}
	if err := p.decide(ctx); err != nil {
		return err
	}
	if err := p.roll(ctx); err != nil {
		return err
	}
	if err := p.prune(ctx); err != nil {
		return err
	}
	return p.conclude()
}

// vacating reports whether the configuration is being deleted, and our routes with it.
func (p *pass) vacating() bool { return p.in.Config.DeletionTimestamp != nil }

// read fills in the source and its live rules, and reports whether they are known.
// If AWS fails they are those last seen, which serve for verdicts but never for a write.
func (p *pass) read(ctx context.Context, region string) bool {
	want := p.in.Config.Spec.ID()
	if p.failure = p.outage.pending(p.Now()); p.failure == nil {
		account, live, err := p.identifyAndRead(ctx, want)
		if err == nil && want != "" && account != want {
			p.block(v1alpha1.ReasonWrongAccount, "spec.registryID is %s but the credentials are for account %s, so nothing is written; correct registryID or roleARN", want, account)
			return false
		}
		if err == nil {
			p.observe(route.Destination{Account: account, Region: region}, live)
			return true
		}
		p.fail(err)
	}
	if p.observed.source == (route.Destination{}) {
		if live, err := merge.LastRead(p.in.Config); err == nil {
			p.observed = observation{source: merge.Registry(p.in.Config), rules: live}
		}
	}
	p.in.Source, p.in.Live = p.observed.source, p.observed.rules
	if p.in.Source == (route.Destination{}) || want != "" && want != p.in.Source.Account {
		p.blockOnAWS()
		return false
	}
	return true
}

// identifyAndRead does not read the registry of an account that is not the wanted one.
func (p *pass) identifyAndRead(ctx context.Context, want string) (account string, live []route.Rule, err error) {
	if account, err = p.registry.Account(ctx); err != nil || want != "" && account != want {
		return account, nil, err
	}
	return p.registry.Read(ctx)
}

// observe takes in a read. One that shows just what our last write replaced, moments
// after it, is more likely stale than another writer's doing.
func (p *pass) observe(source route.Destination, live []route.Rule) {
	p.unsure = source == p.observed.source && p.Now().Sub(p.lastWrite.at) < min(time.Second, p.Resync) &&
		route.Same(live, p.lastWrite.replaced)
	if !p.unsure {
		p.observed = observation{source: source, rules: live}
	}
	p.in.Source, p.in.Live = source, live
}

// decide merges. Before anything is withdrawn it looks past the caches, since
// watches are not ordered against each other.
func (p *pass) decide(ctx context.Context) error {
	crdRead := p.Now().Sub(p.crdRead) >= p.Resync || p.crd.Leaving || !p.hasTeams()
	if crdRead {
		if err := p.readCRD(ctx); err != nil {
			return err
		}
	}
	if err := p.merge(); err != nil {
		return err
	}
	withdraws, byOthers := p.withdrawals()
	if !withdraws {
		return nil
	}
	if byOthers {
		if err := p.Cluster.CatchUp(ctx); err != nil {
			return err
		}
		fresh := p.Cluster.Snapshot(p.in.Config.Name)
		if fresh.Config == nil || fresh.Config.UID != p.in.Config.UID || fresh.Config.Generation != p.in.Config.Generation {
			return ErrStale
		}
		p.in.Policy, p.in.Rules, p.in.History = fresh.Policy, fresh.Rules, p.Cluster.History(p.in.Source)
	}
	if byOthers || !crdRead {
		if err := p.readCRD(ctx); err != nil {
			return err
		}
	}
	if err := p.confirm(ctx); err != nil || !byOthers && p.in.CRD == p.crd {
		return err
	}
	return p.merge()
}

// confirm fails with ErrStale if the stored configuration is no longer the snapshot's.
func (p *pass) confirm(ctx context.Context) error {
	current, err := p.Cluster.Current(ctx, p.in.Config)
	if err == nil && !current {
		return ErrStale
	}
	return err
}

// hasTeams reports whether a reinstall of the CRD would have shown as a withdrawal.
func (p *pass) hasTeams() bool {
	content, err := revision.ContentOf(p.in.History.Latest())
	return err == nil && len(content.Claims) > 0 && content.Claims[len(content.Claims)-1].Owner != revision.Admin
}

func (p *pass) readCRD(ctx context.Context) error {
	crd, err := p.Cluster.RuleCRD(ctx)
	if err == nil {
		p.crd, p.crdRead = crd, p.Now()
	}
	return err
}

func (p *pass) merge() error {
	p.in.Now, p.in.CRD, p.in.Waiting, p.in.Rejections, p.in.Thorough = p.Now(), p.crd, p.waiting, p.rejections.list(), true
	state, err := merge.Merge(p.in)
	if err != nil {
		return err
	}
	p.waiting, p.out.State, p.out.Wanted = state.Waiting(), state, state.Target()
	if p.vacating() {
		p.out.Wanted = state.Vacated()
	}
	return nil
}

// withdrawals reports whether the merge takes away any last accepted route, and
// whether it does so for a cause outside the rule itself.
func (p *pass) withdrawals() (found, byOthers bool) {
	for _, c := range revision.Diff(p.out.State.LastAccepted(), p.out.Wanted.Content.Claims) {
		if !c.Added {
			cause := p.out.State.Cause(c)
			found, byOthers = true, byOthers || cause == v1alpha1.ReasonNotGranted || cause == v1alpha1.ReasonOverlap || cause == merge.CauseNotInherited
		}
	}
	return found, byOthers
}

// roll records the wanted routes and, if nothing forbids it, writes. When ECR
// refuses, it finds the destinations at fault and goes round again without them.
func (p *pass) roll(ctx context.Context) error {
	for {
		goal, err := p.goal()
		if err != nil {
			return err
		}
		text := p.out.Wanted.Content.Encode()
		writes := goal == p.out.Wanted && !goal.Matches(p.in.Live)
		if err := p.recordWanted(ctx, text, writes); err != nil || goal == nil {
			return err
		}
		if goal != p.out.Wanted {
			text = goal.Content.Encode()
		}
		err = p.reach(ctx, goal, text)
		if registry.KindOf(err) == registry.Refused {
			if err = p.isolate(ctx, goal, err); err == nil {
				if err := p.merge(); err != nil {
					return err
				}
				continue
			}
		}
		if errors.Is(err, errMoved) {
			p.rejections.postpone()
			return nil // the read-back has asked for another pass
		}
		if registry.KindOf(err) != "" {
			p.rejections.postpone()
			p.fail(err)
			p.blockOnAWS()
			return nil
		}
		return err
	}
}

// goal returns what ECR should hold, or nil if nothing may be written.
func (p *pass) goal() (*merge.Target, error) {
	config := p.in.Config
	rollout, pinned := config.Spec.Rollout, p.in.History.Find(config.Spec.Rollout.Revision)
	p.out.Obstacle = Obstacle{}
	switch {
	case p.failure != nil:
		p.blockOnAWS()
	case merge.Paused(config.Annotations):
		p.block(v1alpha1.ReasonPaused, "configuration %q is paused, so nothing is written; remove its annotation %s", config.Name, v1alpha1.AnnotationPaused)
	case rollout.Mode != v1alpha1.RolloutManual || p.vacating():
		return p.out.Wanted, nil
	case rollout.Revision == "":
		p.awaitApproval()
	case pinned != nil:
		return p.approved(pinned)
	case rollout.Revision == revision.Name(p.in.Source, p.out.Wanted.Content.Encode()): // named before it was stored, as after a restore
		return p.out.Wanted, nil
	default:
		p.block(v1alpha1.ReasonAwaitingApproval, "configuration %q names revision %q, which does not exist, so nothing is written; see kubectl ecrmux history", config.Name, rollout.Revision)
	}
	return nil, nil
}

// approved lays a pinned revision's routes out beside today's foreign ones.
func (p *pass) approved(pinned *revision.Revision) (*merge.Target, error) {
	content, err := pinned.Content()
	if err != nil {
		return nil, err
	}
	if len(revision.Diff(content.Claims, p.out.Wanted.Content.Claims)) == 0 {
		return p.out.Wanted, nil
	}
	active, err := revision.ContentOf(p.in.History.Active())
	if err != nil {
		return nil, err
	}
	claims := p.withhold(content.Claims, active.Claims, p.rejections.hit)
	goal, fits := p.out.State.TargetFor(claims, content.Layout)
	if !fits {
		p.block(v1alpha1.ReasonQuotaExceeded, "revision %q does not fit beside today's foreign rules and limits, so nothing is written; name another", pinned.Name)
		return nil, nil
	}
	p.awaitApproval()
	return goal, nil
}

func (p *pass) awaitApproval() {
	p.block(v1alpha1.ReasonAwaitingApproval, "configuration %q is in Manual mode; an admin approves the latest revision with kubectl ecrmux approve", p.in.Config.Name)
}

func (p *pass) block(reason, format string, args ...any) {
	p.out.Obstacle = Obstacle{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

func (p *pass) fail(err error) {
	p.failure = err
	p.outage.fail(err, p.Now(), p.Resync)
}

func (p *pass) blockOnAWS() {
	p.block(v1alpha1.ReasonAWSError, "%.2000s", p.failure)
	p.out.RetryAfter = max(p.outage.until.Sub(p.Now()), time.Millisecond)
}

// retryAt brings the next pass forward to a time, unless that is zero.
func (p *pass) retryAt(at time.Time) {
	if !at.IsZero() {
		p.out.RetryAfter = min(p.out.RetryAfter, max(at.Sub(p.Now()), time.Millisecond))
	}
}

// conclude fills in the outcome and sets the time of the next pass.
func (p *pass) conclude() error {
	out, now := p.out, p.Now()
	if p.failure == nil {
		p.outage = outage{}
	}
	pinned, err := revision.ContentOf(p.in.History.Find(p.in.Config.Spec.Rollout.Revision))
	if err != nil {
		return err
	}
	p.rejections.forget(out.State, pinned.Claims)
	out.Source, out.Live, out.History, out.Rejections = p.in.Source, p.observed.rules, p.in.History, p.rejections.list()
	out.HoldToken, out.Contended = p.in.HoldToken(), p.contention.reported(now, p.Resync)
	p.retryAt(out.State.NextExpiry())
	if p.failure == nil && !merge.Paused(p.in.Config.Annotations) {
		p.retryAt(p.rejections.next())
	}
	// While withdrawn routes are still ours, look again in time to catch a write that was lost.
	if active := p.in.History.Active(); active != nil && now.Sub(active.AppliedAt) < revision.Grace {
		p.retryAt(now.Add(revision.Grace / 4))
	}
	out.Ours, err = p.in.History.Ours(out.Live, now)
	return err
}
