// Package syncer brings orders, lists and products up to date with the order lines.
//
// A sync is a row of stages, each of which takes what the ones before it returned. None of them writes
// to the checkpoint anything that a crash could make untrue: see journal.
package syncer

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"recs/internal/base/advice"
	"recs/internal/events/summary"
	"recs/internal/lists/diskcache"
	"recs/internal/lists/freshness"
	"recs/internal/lists/settings"
	"recs/internal/storage"
	"recs/internal/storage/install"
)

// Options configure a sync.
type Options struct {
	Change settings.Change
	// Full regroups every order and trusts no cache.
	Full bool
	// Force executes the policy and patches products even with no change, and allows removing most lists.
	Force bool
	Lease storage.Lease
	// PolicyGap and DerivedGap put off, to a later sync, executing the policy and
	// ranking the derived kinds of list, if that was last done more recently.
	PolicyGap, DerivedGap time.Duration
	// CacheDir is for disposable copies of what the cluster holds. Empty turns them off.
	CacheDir string
	// SelfTest proves the transform engine on this cluster before `auto` picks it.
	SelfTest func(context.Context, *storage.Shop) error
}

// Run syncs once. When it returns nil, all that was imported before it began is in the lists and the products,
// but for the few events that mayWait.
func Run(ctx context.Context, shop *storage.Shop, options Options) (storage.SyncRun, error) {
	if _, err := install.Open(ctx, shop); err != nil {
		return storage.SyncRun{}, err
	}
	installed, err := install.Ensure(ctx, shop, storage.Layout{})
	if err != nil {
		return storage.SyncRun{}, err
	}
	var result storage.SyncRun
	options.Lease.Job = storage.SyncJob
	err = shop.Leases.Hold(ctx, options.Lease, func(ctx context.Context) error {
		journal, err := openJournal(ctx, shop.Checkpoint)
		if err != nil {
			return err
		}
		r := run{
			shop:      shop,
			options:   options,
			installed: installed,
			cache:     diskcache.Folder{Path: cachePath(options.CacheDir, shop), Distrust: options.Full},
			now:       time.Now().UTC(),
			journal:   journal,
		}
		work, failure := r.stages(ctx)
		result = r.describe(work, failure)
		return r.record(ctx, result, failure)
	})
	return result, err
}

// run is what every stage of one sync may see. Only the journal changes.
type run struct {
	shop      *storage.Shop
	options   Options
	installed storage.Installation
	cache     diskcache.Folder
	now       time.Time
	journal   *journal
}

// work is what a sync did, as far as it got.
type work struct {
	engine           string
	changed, removed int
	policyExecuted   bool
	patched          int
}

func (r run) stages(ctx context.Context) (done work, err error) {
	given, err := r.readInputs(ctx)
	if err != nil {
		return done, err
	}
	choice, err := r.chooseEngine(ctx, given)
	if err != nil {
		return done, err
	}
	done.engine = choice.name
	defer choice.engine.Close()

	grouped, err := r.group(ctx, choice, given)
	if err != nil {
		return done, err
	}
	ranked, err := r.rank(ctx, choice, given, grouped)
	if err != nil {
		return done, err
	}
	published, err := r.publish(ctx, ranked.drafts)
	if err != nil {
		return done, err
	}
	summaries, err := r.shop.SummaryProgress.Load(ctx)
	if err != nil {
		return done, err
	}
	if r.mayHaveSearches(summaries, published) {
		if err := r.publishSearched(ctx, given, ranked.offer, &published); err != nil {
			return done, err
		}
	}
	done.changed = published.bought.Changes()
	done.removed = len(published.bought.Gone)
	err = r.commit(ctx, outcome{given: given, choice: choice, grouped: grouped, ranked: ranked, published: published})
	if err != nil {
		return done, err
	}

	done.policyExecuted, err = r.executePolicy(ctx)
	if err != nil {
		return done, err
	}
	done.patched, err = r.patch(ctx, given, ranked, published)
	if err != nil {
		return done, err
	}
	return done, r.repairSummaries(ctx, summaries)
}

// executePolicy reports whether it did.
func (r run) executePolicy(ctx context.Context) (bool, error) {
	last := r.journal.checkpoint
	due := last.PolicyPending && time.Since(last.PolicyAt) >= r.options.PolicyGap
	if r.installed.Policy == "" || !due && !r.options.Force {
		return false, nil
	}
	if err := r.shop.ExecutePolicy(ctx, r.installed.Policy); err != nil {
		return false, err
	}
	r.journal.note(func(c *storage.Checkpoint) {
		c.PolicyPending = false
		c.PolicyAt = time.Now().UTC()
	})
	return true, nil
}

// repairSummaries finishes a deletion of events that was cut short. With Full it checks the summaries
// in any case, since after a restore this is the one command that rebuilds all that is derived.
func (r run) repairSummaries(ctx context.Context, progress storage.SummaryProgress) error {
	summariser := summary.New(r.shop, r.options.Lease.Wait)
	if r.options.Full {
		return summariser.Recredit(ctx)
	}
	if progress.Deleting {
		return summariser.Update(ctx)
	}
	// Other programs may write order lines too. A collector often has the lease, which must not fail the sync.
	return summary.New(r.shop, summary.DefaultWait).Reprice(ctx)
}

func (r run) describe(done work, failure error) storage.SyncRun {
	checkpoint := r.journal.checkpoint
	result := storage.SyncRun{
		StartedAt:      r.now,
		Seconds:        time.Since(r.now).Round(time.Millisecond).Seconds(),
		Engine:         done.engine,
		Changed:        done.changed,
		Removed:        done.removed,
		Lists:          int(checkpoint.Published[storage.BoughtTogether].Index.Count),
		Matched:        checkpoint.Matched,
		Patched:        done.patched,
		PolicyExecuted: done.policyExecuted,
		Oversize:       checkpoint.Oversize,
	}
	if failure != nil {
		// Whoever reads it, it is mended in a shell.
		result.Error = advice.Word(failure, advice.AsFlag)
	}
	return result
}

// record saves the checkpoint with the run in its history. It returns the run's failure, if it had one.
func (r run) record(ctx context.Context, result storage.SyncRun, failure error) error {
	r.journal.note(func(c *storage.Checkpoint) { c.NoteRun(result) })
	if failure == nil {
		return r.journal.save(ctx)
	}
	// The cluster may be what failed, so this is not waited for.
	r.journal.document = r.shop.Impatient().Checkpoint
	_ = r.journal.save(ctx)
	return failure
}

func cachePath(dir string, shop *storage.Shop) string {
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, freshness.Digest(shop.Cluster(), shop.Names.Prefix))
}

// DropCache removes a shop's local copies.
func DropCache(dir string, shop *storage.Shop) error {
	return os.RemoveAll(cachePath(dir, shop))
}
