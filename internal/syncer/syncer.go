// Package syncer brings orders, lists and products up to date with the order lines.
package syncer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/rs/zerolog"
	"github.com/zeebo/xxh3"

	"recs/internal/basket"
	"recs/internal/catalog"
	"recs/internal/cluster"
	"recs/internal/events/summary"
	"recs/internal/rank"
	"recs/internal/settings"
	"recs/internal/setup"
	"recs/internal/shelf"
	"recs/internal/storage"
	"recs/internal/store"
)

// Options configure a sync.
type Options struct {
	Change settings.Change
	// Full regroups every order and trusts no cache.
	Full bool
	// Force executes the policy and patches products even with no change, and allows removing most lists.
	Force bool
	Lease storage.Lease
	// PolicyGap and ViewsGap put off, to a later sync, work that was last done more recently.
	PolicyGap, ViewsGap time.Duration
	// CacheDir is for disposable copies of what the cluster holds. Empty turns them off.
	CacheDir string
	// SelfTest proves the transform engine on this cluster before `auto` picks it.
	SelfTest func(context.Context, store.Store) error
}

// engine groups baskets and yields lists. Both engines give the same results.
type engine interface {
	// regroup is storage.Audit.Regroup. It also notes the lines' products on the shelf.
	regroup(ctx context.Context, from, below int64) (covered int64, err error)
	// rank yields the lists, and each product's recency-weighted sales.
	rank(ctx context.Context, hidden []string) (rank.Table, map[string]int64, error)
}

// run is the state of one sync.
type run struct {
	store.Store
	options   Options
	installed storage.Installation
	settings  settings.Settings
	now       time.Time

	// progress is saved only in states that are true after a crash; next is saved once all is done.
	progress Progress
	version  cluster.Version
	next     Progress

	shelf        shelf.Shelf
	shelfDigest  uint64
	shelfTouched bool
	parents      map[string]string
	hidden       []string
	result       Result
	background   sync.WaitGroup
}

// Run syncs once. When it returns nil, all that was imported before it began is in the lists and the products.
func Run(ctx context.Context, s store.Store, options Options) (Result, error) {
	r := &run{Store: s, options: options}
	var err error
	if _, err = setup.Open(ctx, s); err != nil {
		return Result{}, err
	}
	if r.installed, err = setup.Ensure(ctx, s, storage.Layout{}); err != nil {
		return Result{}, err
	}
	options.Lease.Job = storage.SyncJob
	err = s.Shop().Leases.Hold(ctx, options.Lease, func(ctx context.Context) (err error) {
		r.now = time.Now().UTC()
		if r.progress, r.version, err = Stored.LoadVersion(ctx, s); err != nil {
			return err
		}
		r.next = r.progress
		defer r.background.Wait()
		return r.finish(ctx, r.steps(ctx))
	})
	return r.result, err
}

func (r *run) steps(ctx context.Context) (err error) {
	r.settings, err = settings.Load(ctx, r.Store, r.options.Change)
	if err != nil {
		return err
	}
	if err := checkKeptLengths(r.settings.Options); err != nil {
		return err
	}
	catalogChanged, err := r.readCatalog(ctx)
	if err != nil {
		return err
	}
	engine, err := r.chooseEngine(ctx)
	if err != nil {
		return err
	}
	if err := r.group(ctx, engine); err != nil {
		return err
	}
	lists, changed, err := r.updateLists(ctx, engine)
	if err != nil {
		return err
	}
	// Kept only now, so that settings that were refused are not.
	if isNew, err := setup.Keep(ctx, r.Store, r.installed, r.settings); err != nil {
		return err
	} else if isNew {
		r.next.ChangedAt = r.now
	}
	if err := r.executePolicy(ctx); err != nil {
		return err
	}
	if err := r.patchProducts(ctx, lists, changed, catalogChanged); err != nil {
		return err
	}
	if err := r.updateViews(ctx); err != nil {
		return err
	}
	if err := r.saveShelf(ctx); err != nil {
		return err
	}
	return r.repairSummaries(ctx)
}

// repairSummaries finishes a deletion of events that was cut short. With Full it checks the summaries
// in any case, since after a restore this is the one command that rebuilds all that is derived.
func (r *run) repairSummaries(ctx context.Context) error {
	progress, err := r.Shop().SummaryProgress.Load(ctx)
	if err != nil || !progress.Deleting && !r.options.Full {
		return err
	}
	return summary.New(r.Shop(), r.options.Lease.Wait).Update(ctx)
}

// finish records the run, failed or not.
func (r *run) finish(ctx context.Context, failure error) error {
	if failure == nil {
		r.progress = r.next
		failure = r.checkMatches(ctx)
	}
	r.result.StartedAt, r.result.Seconds = r.now, time.Since(r.now).Round(time.Millisecond).Seconds()
	r.result.Engine, r.result.Lists, r.result.Matched, r.result.Oversize = r.next.Engine, r.next.Lists, r.next.Matched, r.next.Oversize
	if failure != nil {
		r.result.Error = failure.Error()
		r.Store = r.Impatient()
	}
	r.progress.record(r.result)
	if err := r.save(ctx); failure == nil {
		return err
	}
	return failure
}

// save fails if another sync has written meanwhile, which stops a holder whose lease has lapsed.
func (r *run) save(ctx context.Context) error {
	version, err := r.Swap(ctx, Stored.Ref(r.Store), r.version, r.progress)
	if cluster.IsConflict(err) {
		// A retry after a lost reply conflicts with itself.
		var stored Progress
		if stored, version, err = Stored.LoadVersion(ctx, r.Store); err == nil && digest(stored) != digest(r.progress) {
			err = errors.New("another sync has taken over")
		}
	}
	if err != nil {
		return fmt.Errorf("save the sync's progress: %w", err)
	}
	r.version = version
	return nil
}

// digest tells values apart by their JSON.
func digest(values ...any) string {
	hasher := xxh3.New()
	_ = json.MarshalWrite(hasher, values, json.Deterministic(true))
	return strconv.FormatUint(hasher.Sum64(), 36)
}

func (r *run) readCatalog(ctx context.Context) (changed bool, err error) {
	if r.shelf, r.shelfDigest, err = shelf.Load(ctx, r.Store); r.options.Full {
		r.shelf = shelf.Shelf{}
	} else if err != nil {
		return false, err
	}
	if err := r.refreshProducts(ctx); err != nil {
		return false, err
	}
	if r.next.Catalog, err = r.settings.Products.Fingerprints(ctx, r.Store); err != nil {
		return false, err
	}
	if r.next.Catalog[len(r.next.Catalog)-1].Indices == "" {
		return false, fmt.Errorf(`there is no index or alias %s; create it, or name another with --products-index ("" for recs's own)`, r.settings.Products.Index)
	}
	if changed = r.options.Full || !slices.EqualFunc(r.next.Catalog, r.progress.Catalog, store.Fingerprint.Equal); changed {
		products, err := r.settings.Products.Read(ctx, r.Store, catalog.Request{})
		if err != nil {
			return false, err
		}
		r.shelf.SetCatalog(products)
		r.shelfTouched = true
	}
	r.parents, r.hidden = r.shelf.Parents(), r.shelf.Hidden(r.settings.Hide)
	return changed, nil
}

func (r *run) group(ctx context.Context, engine engine) (err error) {
	grouping := digest(r.next.Engine, r.parents, r.installed.ChangedAt)
	if r.options.Full || grouping != r.progress.Grouping {
		r.progress.Grouping, r.progress.Mark = "", 0
		if err := r.save(ctx); err != nil {
			return err
		}
	}
	if err := r.stampStrays(ctx); err != nil {
		return err
	}
	audit := storage.Audit{
		Source: r.Shop().OrderLines,
		Query:  cluster.Exists(cluster.StampField),
		Accounted: func(ctx context.Context) (cluster.Totals, error) {
			if err := r.Refresh(ctx, r.Orders()); err != nil {
				return cluster.Totals{}, err
			}
			return r.Shop().Orders.Accounted(ctx)
		},
		Regroup: func(ctx context.Context, from, below int64) (int64, error) {
			if r.shelfTouched, r.next.GroupedAt = true, r.now; from == 0 {
				r.shelf.ForgetOrders()
			}
			return engine.regroup(ctx, from, below)
		},
	}
	if r.next.Mark, err = audit.Run(ctx, r.progress.Mark); err != nil {
		return fmt.Errorf("group baskets: %w", err)
	}
	r.next.Grouping = grouping
	r.next.Oversize, err = r.Count(ctx, r.Orders(), cluster.Range("products.length", cluster.Bounds{From: basket.MaxProducts + 1}))
	if r.next.Oversize > r.progress.Oversize {
		zerolog.Ctx(ctx).Warn().Msgf("%d baskets of more than %d products are left out", r.next.Oversize, basket.MaxProducts)
	}
	return err
}

// stampStrays stamps lines that were written past the default pipeline, which no engine would see.
func (r *run) stampStrays(ctx context.Context) error {
	if err := r.Refresh(ctx, r.OrderItems()); err != nil {
		return err
	}
	strays := cluster.All(cluster.Not(cluster.Exists(cluster.StampField)), cluster.Exists("order_id"), cluster.Exists("product_id"))
	if count, err := r.Count(ctx, r.OrderItems(), strays); err != nil || count == 0 {
		return err
	}
	return r.Rewrite(ctx, r.OrderItems(), strays)
}

// updateLists returns nil lists if there was nothing to rank, and the ids whose lists changed.
func (r *run) updateLists(ctx context.Context, engine engine) (lists rank.Table, changed []string, err error) {
	if r.next.Inputs, err = r.inputs(ctx); err != nil {
		return nil, nil, err
	}
	publisher := publisher{Store: r.Store, index: r.Lists(), cache: r.cache("lists")}
	published, err := publisher.fingerprint(ctx)
	if err != nil {
		return nil, nil, err
	}
	if !r.options.Full && r.next.Inputs == r.progress.Inputs && published.Equal(r.progress.Published) {
		return nil, nil, r.recountPublished(ctx)
	}
	lists, sales, err := engine.rank(ctx, r.hidden)
	if err != nil {
		return nil, nil, fmt.Errorf("rank partners: %w", err)
	}
	r.shelf.SetSales(sales)
	r.shelfTouched = true
	if err := r.recount(ctx, lists); err != nil {
		return nil, nil, err
	}
	lists.ShareWithVariants(r.parents)
	changed, err = r.publish(ctx, publisher, published, lists)
	return lists, changed, err
}

func (r *run) publish(
	ctx context.Context, publisher publisher, published store.Fingerprint, lists rank.Table,
) ([]string, error) {
	plan, err := publisher.compare(ctx, published, lists)
	if err != nil {
		return nil, err
	}
	if !r.options.Force {
		if err := checkRemoval(int64(len(plan.gone)), published.Count); err != nil {
			return nil, err
		}
	}
	changed := slices.Concat(plan.differing, plan.gone)
	// Someone else's writes to the lists leave debts too.
	foreign := published.Count > 0 && !published.Equal(r.progress.Published)
	if foreign || len(changed) > 0 {
		r.next.PolicyOwed = true
		r.next.PatchOwed = r.next.PatchOwed || foreign
		r.next.ChangedAt = r.now
		r.progress.PolicyOwed, r.progress.PatchOwed = true, true
		if err := r.save(ctx); err != nil {
			return nil, err
		}
	}
	r.next.Published, err = publisher.apply(ctx, plan, lists)
	if err != nil {
		return nil, err
	}
	r.result.Changed, r.result.Removed = len(changed), len(plan.gone)
	r.next.Lists, r.next.RankedAt = len(lists), r.now
	return changed, nil
}

func (r *run) executePolicy(ctx context.Context) error {
	switch {
	case r.installed.Policy == "":
		r.next.PolicyOwed = false
	case r.options.Force || r.next.PolicyOwed && time.Since(r.next.PolicyAt) >= r.options.PolicyGap:
		if err := r.ExecutePolicy(ctx, r.installed.Policy); err != nil {
			return err
		}
		r.next.PolicyOwed, r.next.PolicyAt, r.result.PolicyExecuted = false, time.Now().UTC(), true
	}
	return nil
}

func (r *run) saveShelf(ctx context.Context) error {
	if !r.shelfTouched {
		return nil
	}
	r.shelf.Prune()
	packed, err := r.shelf.Pack()
	if err != nil || packed.Digest() == r.shelfDigest {
		return err
	}
	r.next.ChangedAt = r.now
	return shelf.Stored.Save(ctx, r.Store, packed)
}
