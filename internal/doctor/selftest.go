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
	"github.com/tidwall/gjson"

	"recs/internal/catalog"
	"recs/internal/cluster"
	"recs/internal/rank"
	"recs/internal/settings"
	"recs/internal/setup"
	"recs/internal/storage"
	"recs/internal/store"
	"recs/internal/syncer"
)

const selfTestLimit = 5 * time.Minute

// rounds are writes to a tiny shop, each with the list of "mug" that must follow.
// Between them they have a tie, a variant, a repeated line, a return, a voided order and a late line.
var rounds = []struct {
	lines []string
	want  []rank.Entry
}{
	{[]string{
		`{"order_id":"1","product_id":"mug","@timestamp":"2026-03-02T09:00:00Z","customer_id":"a"}`, `{"order_id":"1","product_id":"tea"}`, `{"order_id":"1","product_id":"spoon.2"}`,
		`{"order_id":"2","product_id":"mug","quantity":2}`, `{"order_id":"2","product_id":"mug"}`, `{"order_id":"2","product_id":"tea-large"}`, `{"order_id":"2","product_id":"honey"}`,
		`{"order_id":"3","product_id":"mug","order_cancelled":true}`, `{"order_id":"3","product_id":"honey"}`,
		`{"order_id":"4","product_id":"tea"}`, `{"order_id":"4","product_id":"pot"}`,
	}, []rank.Entry{{ID: "tea", Count: 2, Score: 2}, {ID: "honey", Count: 1, Score: 1}, {ID: "spoon.2", Count: 1, Score: 1}}},
	{[]string{`{"order_id":"2","product_id":"honey","quantity":-1}`, `{"order_id":"4","product_id":"mug"}`},
		[]rank.Entry{{ID: "tea", Count: 3, Score: 3}, {ID: "pot", Count: 1, Score: 1}, {ID: "spoon.2", Count: 1, Score: 1}}},
}

// ProveTransforms is the self-test that `--engine auto` relies on.
func ProveTransforms(ctx context.Context, s store.Store) error {
	return SelfTest(ctx, s, settings.EngineTransform)
}

// SelfTest runs a known shop through the whole flow under a scratch prefix, which it then removes.
func SelfTest(ctx context.Context, s store.Store, engine string) (err error) {
	s.Prefix += "-test-" + strings.ToLower(rand.Text()[:6])
	defer func() {
		cleanup, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
		defer cancel()
		things, cleanupErr := setup.Removable(cleanup, s)
		if cleanupErr = errors.Join(cleanupErr, setup.Teardown(cleanup, s, things)); cleanupErr != nil {
			err = errors.Join(err, fmt.Errorf("clean up with `recs teardown --prefix %s`: %w", s.Prefix, cleanupErr))
		}
	}()
	ctx, cancel := context.WithTimeout(ctx, selfTestLimit)
	defer cancel()
	// Two shards, because merging their shares is where a pivot's scripts can go wrong.
	installed, err := setup.Ensure(ctx, s, storage.Layout{Shards: 2, Replicas: new(0)})
	if err != nil {
		return err
	}
	if err := write(ctx, s, s.Products(), map[string]string{"mug": `{"name":"Mug"}`, "tea-large": `{"parent_id":"tea"}`}); err != nil {
		return err
	}
	for number, round := range rounds {
		lines := make(map[string]string)
		for i, line := range round.lines {
			lines[fmt.Sprint(number, "-", i)] = line
		}
		if err := write(ctx, s, s.OrderItems(), lines); err != nil {
			return err
		}
		options := syncer.Options{Change: func(given *settings.Settings) { given.Engine = engine }}
		if _, err := syncer.Run(ctx, s, options); err != nil {
			return err
		}
		if err := checkProduct(ctx, s, installed, round.want); err != nil {
			return err
		}
	}
	return nil
}

func write(ctx context.Context, s store.Store, index string, documents map[string]string) error {
	return s.Write(ctx, cluster.BulkOptions{Index: index}, func(bulk *cluster.Bulk) (err error) {
		for id, source := range documents {
			err = errors.Join(err, bulk.Add(cluster.Item{ID: id, Source: []byte(source)}))
		}
		return err
	})
}

// checkProduct looks at the patched product, and then at one indexed anew through the pipeline.
func checkProduct(ctx context.Context, s store.Store, installed storage.Installation, want []rank.Entry) error {
	check := func(how string) error {
		hits, err := s.Get(ctx, cluster.Ref{Index: s.Products(), ID: "mug"})
		if err != nil || hits[0] == nil {
			return errors.Join(errors.New("the product cannot be read back"), err)
		}
		if got := rank.ParseList(gjson.Get(hits[0].Source, catalog.ListField)); !slices.Equal(got, want) {
			return fmt.Errorf("a product %s has the list %v, not %v", how, got, want)
		}
		return nil
	}
	if err := check("patched by sync"); err != nil || installed.Policy == "" {
		return err
	}
	index := cluster.Request{Method: http.MethodPut, Path: "/" + s.Products() + "/_doc/mug?pipeline=" + s.Products(), Body: jsontext.Value(`{"name":"Mug"}`)}
	if _, err := s.Do(ctx, index); err != nil {
		return err
	}
	return check("indexed through the pipeline")
}
