package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rs/zerolog"
	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"recs/internal/cluster"
	"recs/internal/privacy/pseudonym"
	"recs/internal/settings"
	"recs/internal/storage"
	"recs/internal/store"
)

// CheckRevision refuses definitions of another revision, for callers that rewrite some of them.
func CheckRevision(installed int) error {
	switch {
	case installed < revision:
		return errors.New("the installed definitions are from an older recs; run `recs setup` to upgrade them")
	case installed > revision:
		return errors.New("the installed definitions are from a newer recs; upgrade this one")
	}
	return nil
}

// Open reads the installation, and fails if there is none or its format is too new.
func Open(ctx context.Context, s store.Store) (storage.Installation, error) {
	installed, _, err := OpenWithSettings(ctx, s)
	return installed, err
}

// OpenWithSettings is Open, and reads the kept settings in the same request.
func OpenWithSettings(ctx context.Context, s store.Store) (installed storage.Installation, kept settings.Settings, err error) {
	hits, err := s.Get(ctx, s.Shop().Installation.Ref(), settings.Kept.Ref(s))
	if err != nil {
		return installed, kept, err
	}
	if hits[0] == nil {
		return installed, kept, s.Shop().NotInstalled()
	}
	// The format is checked first, since a newer one may not decode.
	format := storage.Mark{ManagedBy: "recs", Format: int(gjson.Get(hits[0].Source, "format").Int())}
	if err := cmp.Or(Thing{Kind: KindIndex, Name: s.State(), mark: format}.usable(), hits[0].Decode(&installed)); err != nil || hits[1] == nil {
		return installed, settings.Defaults(), err
	}
	err = hits[1].Decode(&kept)
	return installed, kept, err
}

// Ensure installs what is missing and upgrades nothing. With all in place it needs no cluster privilege.
func Ensure(ctx context.Context, s store.Store, layout storage.Layout) (storage.Installation, error) {
	indices, err := listIndices(ctx, s)
	if err != nil {
		return storage.Installation{}, err
	}
	for _, index := range indices {
		if err := index.usable(); err != nil {
			return storage.Installation{}, err
		}
	}
	if len(indices) == len(indexFiles(s)) {
		if installed, err := Open(ctx, s); !errors.Is(err, storage.ErrNotInstalled) {
			return installed, err
		}
	}
	result, err := install(ctx, s, layout, false)
	return result.Installation, err
}

// Result is what an installation did.
type Result struct {
	storage.Installation
	Server   cluster.Server `json:"server"`
	Created  []string       `json:"created"`
	Upgraded []string       `json:"upgraded"`
}

// Install adds what is missing and upgrades what an older recs made, with no gap for readers.
func Install(ctx context.Context, s store.Store, layout storage.Layout) (Result, error) {
	return install(ctx, s, layout, true)
}

// Requests are those that install everything in an empty Elasticsearch, in order.
func Requests(s store.Store, layout storage.Layout, idField string) []cluster.Request {
	return slices.Concat(append(baseStages(s, layout), pivotRequests(s), enrichRequests(s, idField))...)
}

// baseStages are groups of requests that may each be sent at once.
func baseStages(s store.Store, layout storage.Layout) [][]cluster.Request {
	files := indexFiles(s)
	var indices []cluster.Request
	for _, name := range slices.Sorted(maps.Keys(files)) {
		indices = append(indices, put("/"+name, defineIndex(s, files[name], layout)))
	}
	return [][]cluster.Request{{eventsTemplate(s, layout)}, append(indices, pipeline(s, s.OrderItems(), "order-items", nil))}
}

func pivotRequests(s store.Store) []cluster.Request {
	return []cluster.Request{
		stagingIndex(s),
		OrdersPipeline(s, nil, ""),
		pipeline(s, s.Staging(), "staging", nil),
		basketsPivot(s),
		defaultListsPivot(s),
	}
}

// enrichRequests execute the policy before the pipeline, which cannot be made until then.
func enrichRequests(s store.Store, idField string) []cluster.Request {
	name, create := policy(s)
	return []cluster.Request{create, put(create.Path+"/_execute", nil), productsPipeline(s, name, idField)}
}

type installer struct {
	store.Store
	existing []Thing
	upgrade  bool
	relayout bool
	result   Result
}

func install(ctx context.Context, s store.Store, layout storage.Layout, upgrade bool) (Result, error) {
	server, err := s.Server(ctx)
	if err != nil {
		return Result{}, err
	}
	in := &installer{Store: s, upgrade: upgrade, relayout: upgrade && layout != storage.Layout{}, result: Result{Server: server}}
	if in.existing, err = inventory(ctx, s, server); err != nil {
		return Result{}, err
	}
	for _, thing := range in.existing {
		// Someone else's index that merely matches the events pattern is in nobody's way.
		if err := thing.usable(); err != nil && (thing.ours() || !in.isDatedEvents(thing.Name)) {
			return Result{}, err
		}
		if thing.mark.Revision > revision {
			return Result{}, CheckRevision(thing.mark.Revision)
		}
	}
	kept, err := s.Shop().Installation.Load(ctx)
	if err != nil {
		return Result{}, err
	}
	in.result.Installation = in.successor(kept)
	in.result.Layout = layoutOver(layout, kept.Layout)
	if in.result.Layout.Lifecycle != "" && !server.Elasticsearch {
		return Result{}, errors.New("--lifecycle is for Elasticsearch; on OpenSearch, give your ISM policy an ism_template for " + s.Events())
	}
	for _, step := range []func(context.Context) error{in.base, in.customerKey, in.pivots, in.enrich} {
		if err := step(ctx); err != nil {
			return Result{}, err
		}
	}
	if in.result.Installation == kept {
		return in.result, nil
	}
	_, err = s.Shop().Installation.Update(ctx, func(stored *storage.Installation) {
		// Another process may have finished a migration meanwhile.
		in.result.Migrated = max(in.result.Migrated, stored.Migrated)
		*stored = in.result.Installation
	})
	return in.result, err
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
	hasFormat1 := slices.ContainsFunc(in.existing, func(t Thing) bool { return t.Kind == KindIndex && t.mark.Format == 1 })
	switch {
	case kept.Format == 0 && hasFormat1:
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
	document := in.Shop().Tombstones
	tombstones, err := document.Load(ctx)
	if err != nil || tombstones.Key != "" {
		return err
	}
	_, err = document.Update(ctx, func(tombstones *storage.Tombstones) {
		tombstones.Key = cmp.Or(tombstones.Key, pseudonym.NewKey())
	})
	return err
}

func (in *installer) isDatedEvents(name string) bool {
	return strings.HasPrefix(name, in.Named("events-")) && name != in.UndatedEvents()
}

func (in *installer) base(ctx context.Context) error {
	layout := in.result.Layout
	stages := baseStages(in.Store, layout)
	for _, thing := range in.existing {
		if thing.ours() && in.isDatedEvents(thing.Name) {
			stages[1] = append(stages[1], put(thing.path, defineIndex(in.Store, "events", layout)))
		}
	}
	for _, stage := range stages {
		// The cluster applies changes that arrive together in one step.
		group, ctx := errgroup.WithContext(ctx)
		for _, request := range stage {
			if apply := in.plan(request); apply != nil {
				group.Go(func() error { return apply(ctx) })
			}
		}
		if err := group.Wait(); err != nil {
			return err
		}
	}
	return nil
}

func (in *installer) pivots(ctx context.Context) error {
	if !in.result.Elasticsearch {
		in.result.NoTransforms = "OpenSearch lacks Elasticsearch's transforms"
		return nil
	}
	for _, request := range pivotRequests(in.Store) {
		apply := in.plan(request)
		if apply == nil {
			continue
		}
		in.result.ChangedAt = time.Now().UTC()
		if err := apply(ctx); refused(err) {
			zerolog.Ctx(ctx).Warn().Err(err).Msg("the cluster refused the pivots, so recs will compute lists itself")
			in.result.NoTransforms = "the cluster refused the pivots: " + err.Error()
			return nil
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (in *installer) enrich(ctx context.Context) error {
	kept, err := settings.Kept.Load(ctx, in.Store)
	if err != nil {
		return err
	}
	if in.result.Elasticsearch {
		name, create := policy(in.Store)
		if err := in.installPolicy(ctx, name, create); refused(err) {
			zerolog.Ctx(ctx).Warn().Err(err).Msg("the cluster refused the enrich policy, so products get their lists from sync alone")
		} else if err != nil {
			return err
		} else {
			in.result.Policy = name
		}
	}
	request := productsPipeline(in.Store, in.result.Policy, kept.Products.SourceID())
	in.plan(request)
	// Always rewritten, since it names the policy; only then can an older policy go.
	if err := in.send(ctx, request); err != nil {
		return err
	}
	for _, thing := range in.existing {
		if thing.Kind == KindPolicy && thing.Name != in.result.Policy {
			if err := remove(ctx, in.Store, thing); err != nil {
				return err
			}
		}
	}
	return nil
}

func (in *installer) installPolicy(ctx context.Context, name string, create cluster.Request) error {
	if kept, err := in.Shop().Installation.Load(ctx); err != nil {
		return err
	} else if _, exists := in.find(create.Path); !exists {
		in.result.Created = append(in.result.Created, create.Path[1:])
		if err := in.send(ctx, create); err != nil {
			return err
		}
	} else if kept.Policy == name {
		return nil
	}
	return in.ExecutePolicy(ctx, name)
}

func (in *installer) find(path string) (Thing, bool) {
	if i := slices.IndexFunc(in.existing, func(t Thing) bool { return t.path == path }); i >= 0 {
		return in.existing[i], true
	}
	return Thing{}, false
}

// plan returns what makes the cluster agree with a request, or nil if it does.
func (in *installer) plan(request cluster.Request) func(context.Context) error {
	thing, exists := in.find(request.Path)
	switch {
	case !exists:
		in.result.Created = append(in.result.Created, request.Path[1:])
		return func(ctx context.Context) error { return in.send(ctx, request) }
	case in.upgrade && thing.mark.Revision < revision, in.relayout && (thing.Kind == KindTemplate || thing.Kind == KindIndex && thing.Name != in.Staging()):
		in.result.Upgraded = append(in.result.Upgraded, request.Path[1:])
		return func(ctx context.Context) error { return in.replace(ctx, thing, request) }
	}
	return nil
}

func (in *installer) replace(ctx context.Context, thing Thing, request cluster.Request) error {
	if definition, ok := request.Body.(indexDefinition); ok {
		if err := in.send(ctx, put(thing.path+"/_settings", replicaSettings(in.result.Layout))); err != nil {
			return err
		}
		request = put(thing.path+"/_mapping", definition.Mappings)
	}
	// A pivot cannot be changed. Its destination stays, so readers notice nothing.
	if thing.Kind == KindTransform {
		if err := in.DeleteTransform(ctx, thing.Name); err != nil {
			return err
		}
	}
	return in.send(ctx, request)
}

func (in *installer) send(ctx context.Context, request cluster.Request) error {
	// Another recs may be installing too.
	if _, err := in.Do(ctx, request); err != nil && !cluster.IsAlreadyThere(err) {
		return fmt.Errorf("install %s: %w", request.Path[1:], err)
	}
	return nil
}
