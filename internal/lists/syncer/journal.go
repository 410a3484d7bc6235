package syncer

import (
	"context"
	"errors"
	"fmt"

	"recs/internal/cluster"
	"recs/internal/lists/freshness"
	"recs/internal/storage"
)

// checkpointDocument is where the checkpoint is stored.
type checkpointDocument interface {
	LoadVersion(ctx context.Context) (storage.Checkpoint, cluster.Version, error)
	Swap(ctx context.Context, old cluster.Version, value storage.Checkpoint) (cluster.Version, error)
}

// journal holds a sync's one copy of the checkpoint, which is true at every moment and so can be saved at any.
// Before a stage writes anything, it withdraws with writeAhead what the write makes untrue.
// What has become true is noted only afterwards.
type journal struct {
	document   checkpointDocument
	checkpoint storage.Checkpoint
	version    cluster.Version
}

func openJournal(ctx context.Context, document checkpointDocument) (*journal, error) {
	checkpoint, version, err := document.LoadVersion(ctx)
	if checkpoint.Published == nil {
		checkpoint.Published = make(map[storage.ListKind]storage.Publication)
	}
	return &journal{document: document, checkpoint: checkpoint, version: version}, err
}

// note takes a change that may be lost in a crash, at the price of doing some work again.
func (j *journal) note(change func(*storage.Checkpoint)) {
	change(&j.checkpoint)
}

// writeAhead returns once a change is stored.
func (j *journal) writeAhead(ctx context.Context, change func(*storage.Checkpoint)) error {
	j.note(change)
	return j.save(ctx)
}

var errTakenOver = errors.New("another sync has taken over")

// save fails if another sync has written meanwhile, which stops a holder whose lease has lapsed.
func (j *journal) save(ctx context.Context) error {
	version, err := j.document.Swap(ctx, j.version, j.checkpoint)
	if cluster.IsConflict(err) {
		version, err = j.findOwnWrite(ctx)
	}
	if err != nil {
		return fmt.Errorf("save the sync's progress: %w", err)
	}
	j.version = version
	return nil
}

// findOwnWrite tells a rival's write from a retry after a lost reply, which conflicts with itself.
func (j *journal) findOwnWrite(ctx context.Context) (cluster.Version, error) {
	stored, version, err := j.document.LoadVersion(ctx)
	if err == nil && freshness.Digest(stored) != freshness.Digest(j.checkpoint) {
		return version, errTakenOver
	}
	return version, err
}
