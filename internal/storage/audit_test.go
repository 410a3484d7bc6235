package storage_test

import (
	"context"
	"maps"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"recs/internal/cluster"
	"recs/internal/storage"
	"recs/internal/testkit/seeded"
)

type sourceDocument struct {
	group        int
	stamp, seqNo int64
}

// memory is a source, and the totals of its groups as a regrouping left them.
type memory struct {
	documents map[int]sourceDocument
	groups    map[int]cluster.Totals
	writes    int64
	// regroupedFrom has the start of each regrouping.
	regroupedFrom []int64
	// faulty leaves a document out of every regrouping.
	faulty bool
}

func newMemory() *memory {
	return &memory{documents: make(map[int]sourceDocument), groups: make(map[int]cluster.Totals)}
}

func (m *memory) write(id, group int, stamp int64) {
	m.writes++
	m.documents[id] = sourceDocument{group: group, stamp: stamp, seqNo: m.writes}
}

func (m *memory) Name() string                  { return "source" }
func (m *memory) Refresh(context.Context) error { return nil }

func (m *memory) Totals(_ context.Context, query cluster.Query) (totals cluster.Totals, newest int64, err error) {
	encoded, err := json.Marshal(query)
	below := gjson.GetBytes(encoded, "range.ingested_at.lt")
	for _, document := range m.documents {
		if !below.Exists() || document.stamp < below.Int() {
			totals = plus(totals, cluster.Totals{Count: 1, Checksum: float64(document.seqNo)})
			newest = max(newest, document.stamp)
		}
	}
	return totals, newest, err
}

func plus(a, b cluster.Totals) cluster.Totals {
	return cluster.Totals{Count: a.Count + b.Count, Checksum: a.Checksum + b.Checksum}
}

func (m *memory) trueGroups() map[int]cluster.Totals {
	groups := make(map[int]cluster.Totals)
	for id, document := range m.documents {
		if !m.faulty || id != 0 {
			groups[document.group] = plus(groups[document.group], cluster.Totals{Count: 1, Checksum: float64(document.seqNo)})
		}
	}
	return groups
}

func (m *memory) regroup(_ context.Context, from, below int64) (int64, error) {
	m.regroupedFrom = append(m.regroupedFrom, from)
	truth := m.trueGroups()
	if from == 0 {
		m.groups = truth
	}
	for _, document := range m.documents {
		if document.stamp >= from && document.stamp < below {
			m.groups[document.group] = truth[document.group]
		}
	}
	return below, nil
}

func (m *memory) accounted(context.Context) (totals cluster.Totals, err error) {
	for group := range maps.Values(m.groups) {
		totals = plus(totals, group)
	}
	return totals, nil
}

func (m *memory) audit(watermark int64) (int64, error) {
	m.regroupedFrom = nil
	return storage.Audit{Source: m, Accounted: m.accounted, Regroup: m.regroup}.Run(context.Background(), watermark)
}

func TestAuditTriesTheCheapestCureFirst(t *testing.T) {
	const now = 1_000_000
	for name, c := range map[string]struct {
		change func(*memory)
		want   []int64
	}{
		"nothing":              {func(*memory) {}, nil},
		"a new document":       {func(m *memory) { m.write(2, 1, now+5) }, []int64{now + 1}},
		"one a little late":    {func(m *memory) { m.write(2, 2, now-5) }, []int64{now + 1 - 60_000}},
		"one very late":        {func(m *memory) { m.write(2, 2, 5) }, []int64{now + 1 - 60_000, 0}},
		"a deletion":           {func(m *memory) { delete(m.documents, 0) }, []int64{0}},
		"one in another group": {func(m *memory) { m.write(0, 7, now+5) }, []int64{now + 1, 0}},
	} {
		m := newMemory()
		m.write(0, 0, 1)
		m.write(1, 1, now)
		watermark, err := m.audit(0)
		require.NoError(t, err)

		c.change(m)
		_, err = m.audit(watermark)
		require.NoError(t, err)
		assert.Equal(t, c.want, m.regroupedFrom, name)
		assert.Equal(t, m.trueGroups(), m.groups, name)
	}
}

func TestAuditFailsRatherThanAcceptAFaultyRegrouping(t *testing.T) {
	m := newMemory()
	m.faulty = true
	m.write(0, 0, 1)
	_, err := m.audit(0)
	assert.ErrorContains(t, err, "a full rebuild accounts for 0")
}

func TestAuditFindsEveryWriteAndDeletion(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		m := newMemory()
		var watermark int64
		for range rapid.IntRange(1, 10).Draw(t, "rounds") {
			for range rapid.IntRange(0, 5).Draw(t, "changes") {
				id := rapid.IntRange(0, 12).Draw(t, "id")
				if rapid.IntRange(0, 3).Draw(t, "kind") == 0 {
					delete(m.documents, id)
					continue
				}
				stamp := max(watermark+rapid.Int64Range(-100_000, 100_000).Draw(t, "stamp"), 1)
				m.write(id, rapid.IntRange(0, 4).Draw(t, "group"), stamp)
			}
			var err error
			watermark, err = m.audit(watermark)
			require.NoError(t, err)
			require.Equal(t, m.trueGroups(), m.groups)
		}
	})
}
