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
	"recs/internal/lists/rank"
	"recs/internal/lists/settings"
	"recs/internal/lists/syncer"
	"recs/internal/storage"
	"recs/internal/storage/install"
)

const selfTestLimit = 5 * time.Minute

// round is a write to a tiny shop, with the list of "mug" that must follow.
type round struct {
	lines []string
	want  []storage.ListEntry
}

func partner(id string, count int64, variant string) storage.ListEntry {
	return storage.ListEntry{Entry: rank.Counted(id, count), Variant: variant}
}

// Between them, the rounds have a tie, a variant, a repeated line, a return, a credit note, a voided order and a late line.
var rounds = []round{
	{
		lines: []string{
			`{"order_id":"1","product_id":"mug","@timestamp":"2026-03-02T09:00:00Z","customer_id":"a"}`,
			`{"order_id":"1","product_id":"tea"}`,
			`{"order_id":"1","product_id":"spoon.2"}`,
			`{"order_id":"1","product_id":"jam","customer_id":"a"}`,
			`{"order_id":"2","product_id":"mug","quantity":2}`,
			`{"order_id":"2","product_id":"mug"}`,
			`{"order_id":"2","product_id":"tea-large"}`,
			`{"order_id":"2","product_id":"honey"}`,
			`{"order_id":"3","product_id":"mug","order_cancelled":true}`,
			`{"order_id":"3","product_id":"honey"}`,
			`{"order_id":"4","product_id":"tea"}`,
			`{"order_id":"4","product_id":"pot"}`,
		},
		want: []storage.ListEntry{
			partner("tea", 2, "tea-large"), partner("honey", 1, ""), partner("jam", 1, ""), partner("spoon.2", 1, ""),
		},
	},
	{
		lines: []string{
			`{"order_id":"2","product_id":"honey","quantity":-1}`,
			`{"order_id":"4","product_id":"mug"}`,
			`{"order_id":"5","product_id":"jam","quantity":-1,"customer_id":"a"}`,
		},
		want: []storage.ListEntry{partner("tea", 3, "tea-large"), partner("pot", 1, ""), partner("spoon.2", 1, "")},
	},
}

// ProveTransforms is the self-test that the choice of an engine relies on.
func ProveTransforms(ctx context.Context, shop *storage.Shop) error {
	return SelfTest(ctx, shop, settings.EngineTransform)
}

// SelfTest runs a known shop through the whole flow under a scratch prefix, which it then removes.
func SelfTest(ctx context.Context, beside *storage.Shop, engine string) error {
	prefix := beside.Names.Prefix + "-test-" + strings.ToLower(rand.Text()[:6])
	test := selfTest{shop: storage.NewShop(beside.Client(), prefix), engine: engine}
	failure := test.run(ctx)
	if err := test.cleanUp(ctx); err != nil {
		teardown := advice.Run("teardown", advice.Set("prefix", prefix))
		return errors.Join(failure, fmt.Errorf("clean up with %s: %w", teardown, err))
	}
	return failure
}

type selfTest struct {
	shop   *storage.Shop
	engine string
}

func (t selfTest) cleanUp(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
	defer cancel()
	resources, err := install.Removable(ctx, t.shop)
	return errors.Join(err, install.Teardown(ctx, t.shop, resources))
}

func (t selfTest) run(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, selfTestLimit)
	defer cancel()
	// Two shards, because merging their shares is where a pivot's scripts can go wrong.
	installed, err := install.Ensure(ctx, t.shop, storage.Layout{Shards: 2, Replicas: new(0)})
	if err != nil {
		return err
	}
	products := map[string]string{"mug": `{"name":"Mug"}`, "tea-large": `{"parent_id":"tea"}`}
	if err := t.write(ctx, t.shop.Products.Name(), products); err != nil {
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
		Path:   "/" + name + "/_doc/mug?pipeline=" + name,
		Body:   jsontext.Value(`{"name":"Mug"}`),
	}
	if _, err := t.shop.Client().Do(ctx, index); err != nil {
		return err
	}
	return t.checkProduct(ctx, "indexed through the pipeline", want)
}

func (t selfTest) checkProduct(ctx context.Context, how string, want []storage.ListEntry) error {
	hits, err := t.shop.Client().Get(ctx, cluster.Ref{Index: t.shop.Products.Name(), ID: "mug"})
	if err != nil || hits[0] == nil {
		return errors.Join(errors.New("the product cannot be read back"), err)
	}
	if got := storage.DecodeShown(hits[0].Source); !slices.Equal(got, want) {
		return fmt.Errorf("a product %s has the list %v, not %v", how, got, want)
	}
	return nil
}
