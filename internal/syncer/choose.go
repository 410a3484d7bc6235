package syncer

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/rs/zerolog"

	"recs/internal/cluster"
	"recs/internal/settings"
	"recs/internal/setup"
	"recs/internal/store"
)

// maxPipelineParents bounds the variants that `auto` puts in a pipeline, which every node holds in memory.
const maxPipelineParents = 100_000

// Verdict is the outcome of the self-test on one server version.
type Verdict struct {
	Server  string    `json:"server"`
	Failure string    `json:"failure,omitempty"`
	At      time.Time `json:"at"`
}

// SelfTested is the last self-test's verdict.
const SelfTested store.Doc[Verdict] = "self-test"

func (r *run) chooseEngine(ctx context.Context) (_ engine, err error) {
	r.next.Engine, r.next.Why = r.settings.Engine, ""
	switch obstacle := r.obstacle(); {
	case r.settings.Engine == settings.EngineTransform && obstacle != "":
		return nil, fmt.Errorf("the transform engine cannot run: %s; use --engine auto", obstacle)
	case r.settings.Engine == settings.EngineAuto:
		if r.next.Why = obstacle; obstacle == "" {
			if r.next.Why, err = r.doubt(ctx); err != nil {
				return nil, err
			}
		}
		if r.next.Engine = settings.EngineTransform; r.next.Why != "" {
			r.next.Engine = settings.EngineBuiltin
		}
	}
	if r.installed.Elasticsearch {
		// A run that lost its lease may have left the second pivot going.
		stop := []string{r.ListsTransform()}
		if r.next.Engine == settings.EngineBuiltin {
			stop = append(stop, r.BasketsTransform())
		}
		for _, id := range stop {
			if err := r.StopTransform(ctx, id); err != nil && r.installed.NoTransforms == "" {
				return nil, fmt.Errorf("stop %s: %w", id, err)
			}
		}
	}
	if r.next.Engine == settings.EngineTransform {
		return &pivots{run: r}, setup.CheckRevision(r.installed.Revision)
	}
	return &builtin{run: r}, nil
}

// obstacle is why the transform engine cannot run, or empty.
func (r *run) obstacle() string {
	if r.installed.NoTransforms == "" && !r.settings.Plain() {
		return "the pivots rank by plain counts only"
	}
	return r.installed.NoTransforms
}

// doubt is why `auto` should not pick the transform engine although it could run, or empty.
func (r *run) doubt(ctx context.Context) (string, error) {
	if len(r.parents) > maxPipelineParents {
		return fmt.Sprintf("the catalogue has more than %d variants", maxPipelineParents), nil
	}
	server, err := r.Server(ctx)
	if err != nil {
		return "", err
	}
	verdict, err := SelfTested.Load(ctx, r.Store)
	if err == nil && verdict.Server != server.String() {
		zerolog.Ctx(ctx).Info().Msgf("testing the transform engine on %s, once", server)
		verdict, err = Judge(ctx, r.Store, server, r.options.SelfTest(ctx, r.Store))
	}
	if err != nil || verdict.Failure == "" {
		return "", err
	}
	return fmt.Sprintf("%s failed the self-test (`recs doctor` repeats it): %s", server, verdict.Failure), nil
}

// Judge records the outcome of a self-test. An outage proves nothing, so it is returned instead.
func Judge(ctx context.Context, s store.Store, server cluster.Server, outcome error) (Verdict, error) {
	verdict := Verdict{Server: server.String(), At: time.Now().UTC()}
	if _, outage := errors.AsType[*cluster.UnreachableError](outcome); outage || ctx.Err() != nil {
		return verdict, errors.Join(outcome, context.Cause(ctx))
	}
	if outcome != nil {
		verdict.Failure = outcome.Error()
	}
	return verdict, SelfTested.Save(ctx, s, verdict)
}
