package acceptance_test

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/cluster"
	"recs/internal/storage"
)

// try sends a request straight to the cluster.
func (s *shop) try(method, path, body string) (gjson.Result, error) {
	request := cluster.Request{Method: method, Path: path}
	if body != "" {
		request.Body = jsontext.Value(body)
	}
	reply, err := s.Do(context.WithoutCancel(s.t.Context()), request)
	return gjson.Parse(reply), err
}

// do sends the cluster a request that must succeed.
func (s *shop) do(method, path, body string) gjson.Result {
	s.t.Helper()
	reply, err := s.try(method, path, body)
	require.NoError(s.t, err)
	return reply
}

// ownIndex makes an index that is the shop's and not recs's.
func (s *shop) ownIndex(suffix, body string) string {
	name := "own-" + s.Prefix + suffix
	s.do("PUT", "/"+name, body)
	s.t.Cleanup(func() { require.NoError(s.t, s.DeleteIndex(context.Background(), name)) })
	return name
}

// fill writes many copies of one document to an empty index.
func (s *shop) fill(index string, documents int, source string) {
	err := s.Write(s.t.Context(), cluster.BulkOptions{Index: index}, func(bulk *cluster.Bulk) error {
		for id := range documents {
			if err := bulk.Add(cluster.Item{ID: strconv.Itoa(id), Source: []byte(source)}); err != nil {
				return err
			}
		}
		return nil
	})
	require.NoError(s.t, err)
	require.Equal(s.t, documents, s.count(index))
}

// putThroughPipeline indexes a product as a shop does that takes its lists from the pipeline.
func (s *shop) putThroughPipeline(id, source string) {
	s.t.Helper()
	s.do("PUT", "/"+s.Products()+"/_doc/"+id+"?pipeline="+s.Products(), source)
}

// documents is all of an index, by id.
func (s *shop) documents(index string) map[string]gjson.Result {
	s.t.Helper()
	require.NoError(s.t, s.Refresh(s.t.Context(), index))
	found := make(map[string]gjson.Result)
	err := s.Scan(s.t.Context(), index, cluster.Search{}, func(hit *cluster.Hit) error {
		found[hit.ID] = gjson.Parse(hit.Source)
		return nil
	})
	require.NoError(s.t, err)
	return found
}

func (s *shop) count(index string) int {
	s.t.Helper()
	require.NoError(s.t, s.Refresh(s.t.Context(), index))
	count, err := s.Count(s.t.Context(), index, cluster.Query{})
	require.NoError(s.t, err)
	return int(count)
}

// listsIn is the non-empty lists of an index of lists or products.
func (s *shop) listsIn(index string) map[string]string {
	s.t.Helper()
	lists := make(map[string]string)
	for id, source := range s.documents(index) {
		list := spelt(source.Get("recommendation_ids"))
		if list != "" {
			lists[id] = list
		}
	}
	return lists
}

// lists is the stored "bought together" lists.
func (s *shop) lists() map[string]string {
	s.t.Helper()
	return s.listsIn(s.ListsOf(storage.BoughtTogether))
}

// everythingInTheCluster is the text of all the shop's documents, with their ids.
func (s *shop) everythingInTheCluster() string {
	s.t.Helper()
	indices, err := s.Indices(s.t.Context(), s.Named("*"))
	require.NoError(s.t, err)
	var all strings.Builder
	for _, index := range indices {
		for id, source := range s.documents(index.Name) {
			fmt.Fprintln(&all, index.Name, id, source.Raw)
		}
	}
	return all.String()
}

// dropLeases spares a test the half minute that a killed holder's lease takes to lapse.
func (s *shop) dropLeases() {
	for _, job := range []string{storage.SyncJob, storage.SummaryJob, storage.UpgradeJob} {
		s.do("PUT", "/"+s.State()+"/_doc/lease-"+job, `{"holder":""}`)
	}
}

// block sets or lifts a write block on a month of events, such as "2021.05".
func (s *shop) block(partition string, blocked bool) {
	s.do("PUT", "/"+s.EventsOf(partition)+"/_settings", fmt.Sprintf(`{"index.blocks.write":%t}`, blocked))
}

// closeMonth closes the index of a month of events, and deletes it after the test.
func (s *shop) closeMonth(partition string) (reopen func()) {
	index := s.EventsOf(partition)
	s.t.Cleanup(func() { assert.NoError(s.t, s.DeleteIndex(context.Background(), index)) })
	s.do("POST", "/"+index+"/_close", "")
	return func() { s.do("POST", "/"+index+"/_open", "") }
}
