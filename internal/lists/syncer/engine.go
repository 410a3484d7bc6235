package syncer

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/rs/zerolog"

	"recs/internal/base/advice"
	"recs/internal/cluster"
	"recs/internal/lists/builtin"
	"recs/internal/lists/learn"
	"recs/internal/lists/pivots"
	"recs/internal/lists/settings"
	"recs/internal/storage"
	"recs/internal/storage/install"
)

// engine groups lines into orders and ranks partners. Both engines give the same results.
type engine interface {
	// Regroup is storage.Audit.Regroup.
	Regroup(ctx context.Context, from, below int64) (covered int64, err error)
	// RegroupOrders rebuilds some orders from their lines, and deletes those that have none.
	RegroupOrders(ctx context.Context, ids []string) error
	learn.Engine
	// Touched has the only products whose orders have changed since the last sync, or is nil if that is unknown.
	Touched(ctx context.Context) (map[string]bool, error)
	Close()
}

// engineChoice is the engine of one sync.
type engineChoice struct {
	engine engine
	name   string
	// why explains the builtin engine where `auto` chose it.
	why string
	// parents maps each variant to the product that it counts as.
	parents map[string]string
	// generation is that of the orders once any are regrouped.
	generation string
	// earlier is the generation of the orders before this sync.
	earlier string
}

// maxPipelineBytes bounds the variants that `auto` puts in a pipeline: Elasticsearch holds one to 1 MiB,
// as a proxy may its request, and every node keeps it in memory.
const maxPipelineBytes = 700 << 10

func (r run) chooseEngine(ctx context.Context, in inputs) (engineChoice, error) {
	choice := engineChoice{
		name:       in.choices.Settings.Engine,
		parents:    in.products.Parents(),
		generation: rand.Text(),
		earlier:    r.journal.checkpoint.Grouping.Generation,
	}
	obstacle := r.obstacleToTransforms(in.choices.Settings)
	if choice.name == settings.EngineTransform && obstacle != "" {
		return choice, advice.Errorf("the transform engine cannot run: %s; use %s", obstacle,
			advice.Set("engine", "auto"))
	}
	if choice.name == settings.EngineAuto {
		var err error
		choice.why, err = r.reasonForBuiltin(ctx, obstacle, choice.parents)
		if err != nil {
			return choice, err
		}
		choice.name = settings.EngineTransform
		if choice.why != "" {
			choice.name = settings.EngineBuiltin
		}
	}
	if err := r.stopTransforms(ctx, choice.name); err != nil {
		return choice, err
	}
	choice.engine = r.newEngine(choice, in)
	if choice.name == settings.EngineTransform {
		return choice, install.CheckRevision(r.installed.Revision)
	}
	return choice, nil
}

func (r run) newEngine(choice engineChoice, in inputs) engine {
	if choice.name == settings.EngineTransform {
		return pivots.New(pivots.Config{
			Lines:      r.shop.OrderLines,
			Orders:     r.shop.Orders,
			Staging:    r.shop.Staging(),
			Transforms: install.PivotsOf(r.shop),
			Parents:    choice.parents,
			NoteSale:   in.products.NoteSale,
			Watermark:  r.journal.checkpoint.Grouping.Watermark,
			Grouped:    r.journal.checkpoint.Sources.Lines,
		})
	}
	return builtin.New(builtin.Config{
		Lines:          r.shop.OrderLines,
		Orders:         r.shop.Orders,
		Parents:        choice.parents,
		NoteSale:       in.products.NoteSale,
		Cache:          r.cache.File("orders"),
		Generation:     choice.earlier,
		NextGeneration: choice.generation,
	})
}

// stopTransforms stops those that would write beside an engine.
func (r run) stopTransforms(ctx context.Context, engine string) error {
	if !r.installed.Elasticsearch {
		return nil
	}
	transforms := install.PivotsOf(r.shop)
	// A run that lost its lease may have left the second pivot going.
	unwanted := []cluster.Transform{transforms.Lists}
	if engine == settings.EngineBuiltin {
		unwanted = append(unwanted, transforms.Baskets)
	}
	for _, transform := range unwanted {
		if err := transform.Stop(ctx); err != nil && r.installed.NoTransforms == "" {
			return fmt.Errorf("stop %s: %w", transform.ID, err)
		}
	}
	return nil
}

// obstacleToTransforms is why the transform engine cannot run, or empty.
func (r run) obstacleToTransforms(chosen settings.Settings) string {
	if r.installed.NoTransforms == "" && !chosen.Plain() {
		return "the pivots rank only by plain counts, and as the ranking auto does"
	}
	return r.installed.NoTransforms
}

// reasonForBuiltin is why `auto` should not pick the transform engine, or empty.
func (r run) reasonForBuiltin(ctx context.Context, obstacle string, parents map[string]string) (string, error) {
	if obstacle != "" {
		return obstacle, nil
	}
	bytes := 0
	for variant, parent := range parents {
		bytes += len(variant) + len(parent) + len(`"":"",`)
	}
	if bytes > maxPipelineBytes {
		return fmt.Sprintf("the catalogue's %d variants are too many for a pipeline", len(parents)), nil
	}
	verdict, err := r.selfTest(ctx)
	if err != nil || verdict.Failure == "" {
		return "", err
	}
	return fmt.Sprintf("%s failed the self-test (`recs doctor` repeats it): %s", verdict.Server, verdict.Failure), nil
}

// selfTest runs once for each version of the server.
func (r run) selfTest(ctx context.Context) (storage.SelfTest, error) {
	server, err := r.shop.Server(ctx)
	if err != nil {
		return storage.SelfTest{}, err
	}
	verdict, err := r.shop.SelfTest.Load(ctx)
	if err != nil || verdict.Server == server.String() {
		return verdict, err
	}
	// Such a cluster would fail both engines, and the verdict would outlast the setting.
	if err := install.CheckSearchable(ctx, r.shop); err != nil {
		return verdict, err
	}
	zerolog.Ctx(ctx).Info().Msgf("testing the transform engine on %s, once", server)
	return RecordSelfTest(ctx, r.shop, server, r.options.SelfTest(ctx, r.shop))
}

// RecordSelfTest stores the outcome of a self-test. An outage proves nothing, so it is returned instead.
// Nor does a cluster that denies the user or is too busy: that verdict is given, and not stored.
func RecordSelfTest(
	ctx context.Context, shop *storage.Shop, server cluster.Server, outcome error,
) (storage.SelfTest, error) {
	verdict := storage.SelfTest{Server: server.String(), At: time.Now().UTC()}
	if _, outage := errors.AsType[*cluster.UnreachableError](outcome); outage || ctx.Err() != nil {
		return verdict, errors.Join(outcome, context.Cause(ctx))
	}
	if outcome != nil {
		verdict.Failure = advice.Word(outcome, advice.AsFlag)
	}
	if isInconclusive(outcome) {
		return verdict, nil
	}
	return verdict, shop.SelfTest.Save(ctx, verdict)
}

// isInconclusive reports whether a self-test failed for a reason that says nothing of the server's version.
func isInconclusive(outcome error) bool {
	switch cluster.StatusOf(outcome) {
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusTooManyRequests,
		http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return true
	}
	return false
}
