package doctor

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"recs/internal/base/advice"
	"recs/internal/ops/status"
	"recs/internal/storage"
)

// verdict is what a check found.
type verdict struct {
	outcome string
	detail  string
}

func pass(detail string) verdict { return verdict{outcome: OK, detail: detail} }

func warn(detail string) verdict { return verdict{outcome: Warning, detail: detail} }

func fail(detail string) verdict { return verdict{outcome: Failed, detail: detail} }

// word spells options as flags, since the doctor is only ever run from a shell.
func word(err error) string {
	return advice.Word(err, advice.AsFlag)
}

type diskGauge interface {
	FullestDisk(ctx context.Context) (usedShare float64, err error)
}

func checkDisk(ctx context.Context, gauge diskGauge) verdict {
	const lowWatermark = 0.85
	used, err := gauge.FullestDisk(ctx)
	if err != nil {
		return warn("cannot read the nodes' disks: " + word(err))
	}
	detail := fmt.Sprintf("the fullest node's disk is %.0f%% used", 100*used)
	if used >= lowWatermark {
		return warn(detail + "; by default a node takes no new shards from 85% and no writes from 95%, " +
			"so free some space")
	}
	return pass(detail)
}

type statusReader func(ctx context.Context) (status.Status, error)

func checkInstallation(ctx context.Context, readStatus statusReader, names storage.Names) verdict {
	state, err := readStatus(ctx)
	if errors.Is(err, storage.ErrNotInstalled) {
		return pass(fmt.Sprintf("nothing is installed under %q yet; `recs import` or `recs setup` does that",
			names.Prefix))
	}
	if err != nil {
		return fail(word(err))
	}
	if !state.Healthy {
		return fail(strings.Join(state.Problems, "; "))
	}
	counts := state.Counts
	return pass(fmt.Sprintf("%d order lines, %d lists, %d events", counts.OrderItems, counts.Lists, counts.Events))
}

func judgeSelfTest(failure error, outcomeOfFailure string) verdict {
	if failure != nil {
		return verdict{outcome: outcomeOfFailure, detail: "the self-test failed: " + word(failure)}
	}
	return pass("a small known shop went through the whole flow and came out right")
}
