package doctor

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"recs/internal/base/advice"
	"recs/internal/cluster"
	"recs/internal/lists/assortment"
	"recs/internal/lists/pivots"
	"recs/internal/lists/rank"
	"recs/internal/lists/settings"
	"recs/internal/lists/syncer"
	"recs/internal/storage"
	"recs/internal/storage/install"
)

const selfTestTimeout = 5 * time.Minute

// ProveTransforms is the self-test that the choice of an engine relies on.
func ProveTransforms(ctx context.Context, shop *storage.Shop) error {
	return SelfTest(ctx, shop, settings.EngineTransform)
}

// SelfTest runs a known shop through the whole flow under a scratch prefix, which it then removes.
func SelfTest(ctx context.Context, beside *storage.Shop, engine string) error {
	prefix := beside.Names.Prefix + "-test-" + strings.ToLower(rand.Text()[:6])
	test := selfTest{shop: storage.NewShop(beside.Client(), prefix), engine: engine}
	failure := test.run(ctx)
	resources, err := test.cleanUp(ctx)
	// An installation begins with the same listing, so a user who is denied that has made nothing.
	madeNothing := cluster.IsDenied(failure) && cluster.IsDenied(err) && len(resources) == 0
	if err == nil || madeNothing {
		return failure
	}
	teardown := advice.Run("teardown", advice.Set("prefix", prefix))
	return errors.Join(failure, fmt.Errorf("clean up with %s: %w", teardown, err))
}

type selfTest struct {
	shop   *storage.Shop
	engine string
}

// cleanUp also runs after an interrupt, and removes as much as it can find. It gives what it found.
func (t selfTest) cleanUp(ctx context.Context) ([]install.Resource, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
	defer cancel()
	resources, listErr := install.Removable(ctx, t.shop)
	removeErr := install.Teardown(ctx, t.shop, resources)
	return resources, errors.Join(listErr, removeErr)
}

func (t selfTest) run(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, selfTestTimeout)
	defer cancel()
	layout, err := t.layout(ctx)
	if err != nil {
		return err
	}
	installed, err := install.Install(ctx, t.shop, layout)
	if err != nil {
		return err
	}
	if t.engine == settings.EngineTransform && installed.PivotsRefusal != nil {
		return fmt.Errorf("the cluster refused the pivots: %w", installed.PivotsRefusal)
	}
	if err := install.CheckSearchable(ctx, t.shop); err != nil {
		return err
	}
	if err := t.write(ctx, t.shop.Products.Name(), knownProducts); err != nil {
		return err
	}
	for number, round := range rounds {
		if err := t.play(ctx, number, round); err != nil {
			return err
		}
		if installed.Policy == "" {
			continue
		}
		if err := t.checkPipeline(ctx, round.want); err != nil {
			return err
		}
	}
	if t.engine != settings.EngineTransform {
		return nil
	}
	return t.checkWeighing(ctx)
}

// layout has two shards where it may, because merging their shares is where a pivot's scripts can go wrong.
func (t selfTest) layout(ctx context.Context) (storage.Layout, error) {
	server, err := t.shop.Server(ctx)
	switch {
	case err != nil || server.Serverless:
		return storage.Layout{}, err
	case server.Elasticsearch:
		return storage.Layout{Shards: 2, Replicas: new(0)}, nil
	}
	// OpenSearch may insist on a copy in each zone.
	return storage.Layout{Shards: 2}, nil
}

// checkWeighing runs the second pivot as the ranking auto may, which no shop as small as this one would.
func (t selfTest) checkWeighing(ctx context.Context) error {
	engine := pivots.New(pivots.Config{
		Orders:     t.shop.Orders,
		Staging:    t.shop.Staging(),
		Transforms: install.PivotsOf(t.shop),
	})
	result, err := engine.Rank(ctx, rank.Request{
		Options:    rank.Defaults(),
		Length:     rank.ListLength,
		Visibility: assortment.New().Offer(assortment.Choices{}),
		Weighing:   knownWeighing,
	})
	if err != nil {
		return err
	}
	if got := result.Lists[watchedProduct]; !slices.Equal(got, weighedList) {
		return fmt.Errorf("a product's weighed partners are %v, not %v", got, weighedList)
	}
	return nil
}

func (t selfTest) play(ctx context.Context, number int, round round) error {
	lines := make(map[string]string)
	for i, line := range round.lines {
		lines[fmt.Sprint(number, "-", i)] = line
	}
	if err := t.write(ctx, t.shop.OrderLines.Name(), lines); err != nil {
		return err
	}
	options := syncer.Options{Change: func(given *settings.Settings) { given.Engine = t.engine }}
	if _, err := syncer.Run(ctx, t.shop, options); err != nil {
		return err
	}
	return t.checkProduct(ctx, "patched by sync", round.want)
}

func (t selfTest) write(ctx context.Context, index string, documents map[string]string) error {
	return t.shop.Client().Write(ctx, cluster.BulkOptions{Index: index}, func(bulk *cluster.Bulk) error {
		for id, source := range documents {
			if err := bulk.Add(cluster.Item{ID: id, Source: []byte(source)}); err != nil {
				return err
			}
		}
		return nil
	})
}

func (t selfTest) checkPipeline(ctx context.Context, want []storage.ListEntry) error {
	// The index and the pipeline share their name.
	name := t.shop.Products.Name()
	index := cluster.Request{
		Method: http.MethodPut,
		Path:   "/" + name + "/_doc/" + watchedProduct + "?pipeline=" + name,
		Body:   jsontext.Value(watchedSource),
	}
	if _, err := t.shop.Client().Do(ctx, index); err != nil {
		return err
	}
	return t.checkProduct(ctx, "indexed through the pipeline", want)
}

func (t selfTest) checkProduct(ctx context.Context, how string, want []storage.ListEntry) error {
	hits, err := t.shop.Client().Get(ctx, cluster.Ref{Index: t.shop.Products.Name(), ID: watchedProduct})
	if err != nil || hits[0] == nil {
		return errors.Join(errors.New("the product cannot be read back"), err)
	}
	got := storage.DecodeShown(hits[0].Source)
	if !slices.Equal(got, want) {
		return fmt.Errorf("a product %s has the list %v, not %v", how, got, want)
	}
	return nil
}
