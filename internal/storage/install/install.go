package install

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rs/zerolog"
	"golang.org/x/sync/errgroup"

	"recs/internal/cluster"
	"recs/internal/privacy/pseudonym"
	"recs/internal/storage"
)

// Result is what an installation did.
type Result struct {
	storage.Installation
	Server   cluster.Server `json:"server"`
	Created  []string       `json:"created"`
	Upgraded []string       `json:"upgraded"`
	// PivotsRefusal is the cluster's error behind NoTransforms, if there is one.
	PivotsRefusal error `json:"-"`
}

// Install adds what is missing and upgrades what an older recs made, with no gap for readers.
func Install(ctx context.Context, shop *storage.Shop, layout storage.Layout) (Result, error) {
	in := newInstaller(shop)
	in.upgrade = true
	in.relayout = layout != storage.Layout{}
	return in.runInZones(ctx, layout)
}

// installer is one installation's state.
type installer struct {
	shop   *storage.Shop
	client *cluster.Client
	define definitions
	// upgrade replaces older definitions, and relayout gives existing indices the layout.
	upgrade, relayout bool

	existing []Resource
	result   Result
}

func newInstaller(shop *storage.Shop) *installer {
	return &installer{shop: shop, client: shop.Client(), define: definitions{names: shop.Names}}
}

func (in *installer) run(ctx context.Context, layout storage.Layout) (Result, error) {
	if err := in.survey(ctx); err != nil {
		return Result{}, err
	}
	kept, err := in.shop.Installation.Load(ctx)
	if err != nil {
		return Result{}, err
	}
	in.result.Installation = in.successor(kept)
	in.result.Layout = layoutOver(layout, kept.Layout)
	if err := checkLayout(in.result.Layout, in.result.Server, in.shop.Names); err != nil {
		return Result{}, err
	}
	for _, step := range []func(context.Context) error{in.indices, in.customerKey, in.pivots, in.enrich} {
		if err := step(ctx); err != nil {
			return Result{}, err
		}
	}
	if in.result.Installation == kept {
		return in.result, nil
	}
	_, err = in.shop.Installation.Update(ctx, func(stored *storage.Installation) {
		// Another process may have finished a migration meanwhile.
		in.result.Migrated = max(in.result.Migrated, stored.Migrated)
		*stored = in.result.Installation
	})
	return in.result, err
}

// survey finds what exists, and refuses to work beside what recs may not touch.
func (in *installer) survey(ctx context.Context) (err error) {
	in.result.Server, err = in.client.Server(ctx)
	if err != nil {
		return err
	}
	in.define.serverless = in.result.Server.Serverless
	in.existing, err = inventoryOf(in.shop).all(ctx, in.result.Server)
	if err != nil {
		return err
	}
	return in.checkExisting()
}

func (in *installer) checkExisting() error {
	for _, resource := range in.existing {
		// Someone else's index that merely matches the events pattern is in nobody's way.
		if !resource.mark.IsOurs() && in.isDatedEvents(resource.Name) {
			continue
		}
		if err := resource.checkUsable(); err != nil {
			return err
		}
		if resource.mark.Revision > revision {
			return CheckRevision(resource.mark.Revision)
		}
	}
	return nil
}

// layoutOver fills the gaps in a layout from the one that was kept.
func layoutOver(given, kept storage.Layout) storage.Layout {
	return storage.Layout{
		Shards:    cmp.Or(given.Shards, kept.Shards),
		Replicas:  cmp.Or(given.Replicas, kept.Replicas),
		Lifecycle: cmp.Or(given.Lifecycle, kept.Lifecycle),
	}
}

// successor is what the installation will say. Only a migration says that one is done.
func (in *installer) successor(kept storage.Installation) storage.Installation {
	next := storage.Installation{
		Format:        storage.Format,
		Migrated:      kept.Migrated,
		HadFormat1:    kept.HadFormat1 || kept.Format == 1,
		Revision:      revision,
		Elasticsearch: in.result.Server.Elasticsearch,
		ChangedAt:     kept.ChangedAt,
	}
	if in.result.Server.Serverless {
		next.ID = cmp.Or(kept.ID, rand.Text())
	}
	isFormat1 := func(r Resource) bool { return r.Kind == KindIndex && r.mark.Format == 1 }
	switch {
	case kept.Format == 0 && slices.ContainsFunc(in.existing, isFormat1):
		// The indices were restored without their state.
		next.HadFormat1 = true
	case kept.Format == 0:
		next.Migrated = storage.Migrations
	case !in.upgrade:
		next.Format = kept.Format
		next.Revision = kept.Revision
	}
	return next
}

// customerKey draws the key of customers' pseudonyms, once.
func (in *installer) customerKey(ctx context.Context) error {
	tombstones, err := in.shop.Tombstones.Load(ctx)
	if err != nil || tombstones.Key != "" {
		return err
	}
	_, err = in.shop.Tombstones.Update(ctx, func(tombstones *storage.Tombstones) {
		tombstones.Key = cmp.Or(tombstones.Key, pseudonym.NewKey())
	})
	return err
}

func (in *installer) isDatedEvents(name string) bool {
	return strings.HasPrefix(name, in.shop.Names.EventsOf("")) && name != in.shop.Names.UndatedEvents()
}

func (in *installer) indices(ctx context.Context) error {
	layout := in.result.Layout
	if err := in.applyTogether(ctx, in.define.eventsTemplate(layout)); err != nil {
		return err
	}
	requests := in.define.indices(layout)
	for _, resource := range in.existing {
		if resource.mark.IsOurs() && in.isDatedEvents(resource.Name) {
			requests = append(requests, put(resource.path(), in.define.index("events", layout)))
		}
	}
	return in.applyTogether(ctx, requests...)
}

// applyTogether is quicker than one by one, since the cluster applies changes that arrive together in one step.
func (in *installer) applyTogether(ctx context.Context, requests ...cluster.Request) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, request := range requests {
		if apply := in.plan(request); apply != nil {
			group.Go(func() error { return apply(ctx) })
		}
	}
	return group.Wait()
}

func (in *installer) pivots(ctx context.Context) error {
	if !in.result.Elasticsearch {
		in.result.NoTransforms = "OpenSearch lacks Elasticsearch's transforms"
		return nil
	}
	if in.result.Server.Serverless {
		in.result.NoTransforms = NoPivotsOnServerless
		return nil
	}
	for _, request := range in.define.pivots() {
		apply := in.plan(request)
		if apply == nil {
			continue
		}
		in.result.ChangedAt = time.Now().UTC()
		err := apply(ctx)
		if isRefusal(err) {
			zerolog.Ctx(ctx).Warn().Err(err).Msg("the cluster refused the pivots, so recs will compute lists itself")
			in.result.NoTransforms = "the cluster refused the pivots: " + err.Error()
			in.result.PivotsRefusal = err
			return nil
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (in *installer) enrich(ctx context.Context) error {
	kept, err := in.shop.Settings.Load(ctx)
	if err != nil {
		return err
	}
	in.result.Policy, err = in.policy(ctx)
	if err != nil {
		return err
	}
	request := in.define.productsPipeline(in.result.Policy, kept.Products.SourceID())
	in.plan(request)
	// It is always rewritten, since it names the policy. Only then can an older policy go.
	if err := in.send(ctx, request); err != nil {
		return err
	}
	outdated := slices.DeleteFunc(slices.Clone(in.existing), func(r Resource) bool {
		return r.Kind != KindPolicy || r.Name == in.result.Policy
	})
	return Teardown(ctx, in.shop, outdated)
}

// policy installs the enrich policy and gives its name, which is empty where the cluster has none to offer.
func (in *installer) policy(ctx context.Context) (string, error) {
	if !in.result.Elasticsearch {
		return "", nil
	}
	name, create := in.define.policy()
	err := in.createPolicy(ctx, name, create)
	if isRefusal(err) {
		zerolog.Ctx(ctx).Warn().Err(err).
			Msg("the cluster refused the enrich policy, so products get their lists from sync alone")
		return "", nil
	}
	return name, err
}

func (in *installer) createPolicy(ctx context.Context, name string, create cluster.Request) error {
	kept, err := in.shop.Installation.Load(ctx)
	if err != nil {
		return err
	}
	_, exists := in.find(create.Path)
	if exists && kept.Policy == name {
		return nil
	}
	if !exists {
		in.result.Created = append(in.result.Created, nameOf(create))
		if err := in.send(ctx, create); err != nil {
			return err
		}
	}
	return in.client.ExecutePolicy(ctx, name)
}

func nameOf(request cluster.Request) string {
	return strings.TrimPrefix(request.Path, "/")
}

func (in *installer) find(path string) (Resource, bool) {
	for _, resource := range in.existing {
		if resource.path() == path {
			return resource, true
		}
	}
	return Resource{}, false
}

// plan returns what makes the cluster agree with a request, or nil if it does.
func (in *installer) plan(request cluster.Request) func(context.Context) error {
	resource, exists := in.find(request.Path)
	if !exists {
		in.result.Created = append(in.result.Created, nameOf(request))
		return func(ctx context.Context) error { return in.send(ctx, request) }
	}
	if in.needsReplacing(resource) {
		in.result.Upgraded = append(in.result.Upgraded, nameOf(request))
		return func(ctx context.Context) error { return in.replace(ctx, resource, request) }
	}
	return nil
}

func (in *installer) needsReplacing(resource Resource) bool {
	if in.upgrade && resource.mark.Revision < revision {
		return true
	}
	isStaging := resource.Name == in.shop.Names.Staging()
	hasLayout := resource.Kind == KindTemplate || resource.Kind == KindIndex && !isStaging
	return in.relayout && hasLayout
}

func (in *installer) replace(ctx context.Context, resource Resource, request cluster.Request) error {
	if definition, isIndex := request.Body.(indexDefinition); isIndex {
		if err := in.setReplicas(ctx, resource); err != nil {
			return err
		}
		request = put(resource.path()+"/_mapping", in.define.laterMappings(resource.Name, definition))
	}
	// A pivot cannot be changed. Its destination stays, so readers notice nothing.
	if resource.Kind == KindTransform {
		if err := in.client.Transform(resource.Name).Delete(ctx); err != nil {
			return err
		}
	}
	return in.send(ctx, request)
}

func (in *installer) setReplicas(ctx context.Context, index Resource) error {
	if in.define.serverless {
		return nil
	}
	return in.send(ctx, put(index.path()+"/_settings", in.define.replicaSettings(in.result.Layout)))
}

func (in *installer) send(ctx context.Context, request cluster.Request) error {
	return send(ctx, in.client, request)
}

// send takes it for success if another recs has just made the same thing.
func send(ctx context.Context, client *cluster.Client, request cluster.Request) error {
	_, err := client.Do(ctx, request)
	if err != nil && !cluster.IsAlreadyThere(err) {
		return fmt.Errorf("install %s: %w", nameOf(request), err)
	}
	return nil
}
