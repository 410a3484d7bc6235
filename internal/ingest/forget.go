package ingest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"recs/internal/cluster"
	"recs/internal/events/archive"
	"recs/internal/events/summary"
)

// Erased is what forgetting a customer did.
type Erased struct {
	Events        int64 `json:"events"`
	OrderLines    int64 `json:"order_lines"`
	ArchiveEvents int   `json:"archive_events"`
	// Unreached names each copy that may still hold the customer's events, and why.
	Unreached []string `json:"unreached"`
}

// Forget erases a customer from the cluster and from the archives under the given folders.
// The tombstone comes first, so that nothing brings back what is then deleted. It can be run again.
func (x *Indexer) Forget(ctx context.Context, customer string, folders []string) (erased Erased, err error) {
	if err := x.Bury(ctx, customer); err != nil {
		return erased, err
	}
	for _, folder := range folders {
		x.scrubFolder(customer, folder, &erased)
	}
	theirs := cluster.Term("customer_id", customer)
	if erased.OrderLines, err = x.anonymize(ctx, x.OrderItems(), theirs, cluster.BulkOptions{StampFrom: x.OrderItems()}); err != nil {
		return erased, err
	}
	if _, err = x.anonymize(ctx, x.Orders(), theirs, cluster.BulkOptions{}); err != nil {
		return erased, err
	}
	erased.Events, err = summary.Delete(ctx, x.Store, theirs, SummaryWait)
	return erased, err
}

func (x *Indexer) anonymize(ctx context.Context, index string, theirs cluster.Query, options cluster.BulkOptions) (changed int64, err error) {
	if err := x.Refresh(ctx, index); err != nil {
		return 0, err
	}
	options.Index = index
	err = x.Write(ctx, options, func(bulk *cluster.Bulk) error {
		return x.Scan(ctx, index, cluster.Search{Query: theirs}, func(hit *cluster.Hit) error {
			changed++
			return bulk.Add(cluster.Item{ID: hit.ID, Routing: hit.Routing, Source: cluster.AppendWithout(nil, hit.Source, "customer_id", cluster.StampField)})
		})
	})
	if err != nil {
		return changed, err
	}
	return changed, x.Refresh(ctx, index)
}

func (x *Indexer) scrubFolder(customer, folder string, erased *Erased) {
	unreached := func(path string, why any) {
		erased.Unreached = append(erased.Unreached, fmt.Sprintf("%s: %v", path, why))
	}
	theirs := func(line string) bool {
		return x.normalizer.Parse(strings.TrimSpace(line), &x.event) == nil && x.event.CustomerID == customer
	}
	count := func(file archive.File) (found int) {
		err := file.EachLine(func(line string) error {
			if theirs(line) {
				found++
			}
			return nil
		})
		if err != nil && !os.IsNotExist(err) {
			unreached(file.Path, err)
		}
		return found
	}
	files, err := archive.List(folder)
	if err != nil {
		unreached(folder, err)
	}
	for _, file := range files {
		switch found := count(file); {
		case found == 0:
		case file.Open():
			unreached(file.Path, "a collector is still writing it; run forget again once it is closed")
		case !file.Plain():
			unreached(file.Path, "it is compressed; unpack it and run forget again")
		default:
			if err := file.Rewrite(func(line string) bool { return !theirs(line) }); err != nil {
				unreached(file.Path, err)
			} else {
				erased.ArchiveEvents += found
			}
		}
	}
	queued, _ := filepath.Glob(filepath.Join(archive.QueueDir(folder), "*"))
	for _, path := range queued {
		if count(archive.File{Path: path}) > 0 {
			unreached(path, "it is the collector's queue, which skips these events and deletes the file when done")
		}
	}
}
