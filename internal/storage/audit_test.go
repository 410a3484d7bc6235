package storage_test

import (
	"context"
	"errors"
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
	// searchable are the documents as of the last refresh.
	searchable map[int]sourceDocument
	groups     map[int]cluster.Totals
	writes     int64
	// regroupedFrom has the start of each regrouping of the last audit.
	regroupedFrom []int64
	// meanwhile is what other processes do after each regrouping has read its documents.
	meanwhile func()
	// calls counts the audit's requests, of which the one numbered failingCall fails.
	calls, failingCall int
}

var errDown = errors.New("the cluster is down")

func newMemory() *memory {
	return &memory{documents: make(map[int]sourceDocument), groups: make(map[int]cluster.Totals), meanwhile: func() {}}
}

func (m *memory) call() error {
	m.calls++
	if m.calls == m.failingCall {
		return errDown
	}
	return nil
}

func (m *memory) write(id int, document sourceDocument) {
	m.writes++
	document.seqNo = m.writes
	m.documents[id] = document
}

func (m *memory) Name() string { return "source" }

func (m *memory) Refresh(context.Context) error {
	m.searchable = maps.Clone(m.documents)
	return m.call()
}

func (m *memory) Totals(_ context.Context, query cluster.Query) (totals cluster.Totals, newest int64, err error) {
	encoded, err := json.Marshal(query)
	if err != nil {
		return totals, 0, err
	}
	below := gjson.GetBytes(encoded, "range.ingested_at.lt")
	for _, document := range m.searchable {
		if !below.Exists() || document.stamp < below.Int() {
			totals = plus(totals, document.totals())
			newest = max(newest, document.stamp)
		}
	}
	return totals, newest, m.call()
}

func (d sourceDocument) totals() cluster.Totals {
	return cluster.Totals{Count: 1, Checksum: float64(d.seqNo)}
}

func plus(a, b cluster.Totals) cluster.Totals {
	return cluster.Totals{Count: a.Count + b.Count, Checksum: a.Checksum + b.Checksum}
}

func groupsOf(documents map[int]sourceDocument) map[int]cluster.Totals {
	groups := make(map[int]cluster.Totals)
	for _, document := range documents {
		groups[document.group] = plus(groups[document.group], document.totals())
	}
	return groups
}

func (m *memory) regroup(_ context.Context, from, below int64) (int64, error) {
	if err := m.call(); err != nil {
		return 0, err
	}
	m.regroupedFrom = append(m.regroupedFrom, from)
	if from == 0 {
		clear(m.groups)
	}
	truth := groupsOf(m.searchable)
	for _, document := range m.searchable {
		if document.stamp >= from && document.stamp < below {
			m.groups[document.group] = truth[document.group]
		}
	}
	m.meanwhile()
	return below, nil
}

func (m *memory) accounted(context.Context) (totals cluster.Totals, err error) {
	for _, group := range m.groups {
		totals = plus(totals, group)
	}
	return totals, m.call()
}

func (m *memory) audit(watermark int64) (int64, error) {
	m.regroupedFrom = nil
	m.calls = 0
	audit := storage.Audit{Source: m, Accounted: m.accounted, Regroup: m.regroup}
	next, _, err := audit.Run(context.Background(), watermark)
	return next, err
}

// The documents of an audited source, its watermark, and where a look back from that begins.
const (
	oldDocument = iota
	lastDocument
	newDocument

	watermark = 1_000_000
	lookBack  = watermark - 60_000
	all       = 0
)

// audited has two documents, each in a group of its own.
func audited(t *testing.T) *memory {
	t.Helper()
	m := newMemory()
	m.write(oldDocument, sourceDocument{group: 0, stamp: 1})
	m.write(lastDocument, sourceDocument{group: 1, stamp: watermark - 1})
	next, err := m.audit(0)
	require.NoError(t, err)
	require.EqualValues(t, watermark, next)
	return m
}

func writing(id, group int, stamp int64) func(*memory) {
	return func(m *memory) { m.write(id, sourceDocument{group: group, stamp: stamp}) }
}

func TestAuditTriesTheCheapestCureFirst(t *testing.T) {
	for _, c := range []struct {
		name   string
		change func(*memory)
		want   []int64
	}{
		{name: "nothing", change: func(*memory) {}, want: nil},
		{name: "a new document", change: writing(newDocument, 1, watermark), want: []int64{watermark}},
		{name: "one a little late", change: writing(newDocument, 2, watermark-5), want: []int64{lookBack}},
		{name: "one at the look back's edge", change: writing(newDocument, 2, lookBack), want: []int64{lookBack}},
		{name: "one very late", change: writing(newDocument, 2, lookBack-1), want: []int64{lookBack, all}},
		{name: "one overwritten", change: writing(oldDocument, 0, watermark+5), want: []int64{watermark}},
		{name: "one overwritten late", change: writing(oldDocument, 0, watermark-5), want: []int64{lookBack}},
		{name: "one overwritten with its stamp", change: writing(oldDocument, 0, 1), want: []int64{lookBack, all}},
		{name: "one in another group", change: writing(oldDocument, 7, watermark+5), want: []int64{watermark, all}},
		{name: "a deletion", change: func(m *memory) { delete(m.documents, oldDocument) }, want: []int64{all}},
		{name: "the newest deleted", change: func(m *memory) { delete(m.documents, lastDocument) }, want: []int64{all}},
		{name: "all deleted", change: func(m *memory) { clear(m.documents) }, want: []int64{all}},
		{
			name: "a deletion that a late document hides in the count",
			change: func(m *memory) {
				delete(m.documents, oldDocument)
				m.write(newDocument, sourceDocument{group: 2, stamp: watermark - 5})
			},
			want: []int64{lookBack, all},
		},
		{name: "a foreign writer deleted a group", change: deleteOldGroup, want: []int64{lookBack, all}},
		{name: "a foreign writer added a group", change: addForeignGroup, want: []int64{all}},
	} {
		m := audited(t)
		c.change(m)
		next, err := m.audit(watermark)
		require.NoError(t, err, c.name)
		assert.Equal(t, c.want, m.regroupedFrom, c.name)
		assert.Equal(t, groupsOf(m.documents), m.groups, c.name)
		assert.GreaterOrEqual(t, next, int64(watermark), c.name)
	}
}

func addForeignGroup(m *memory) {
	m.groups[99] = cluster.Totals{Count: 1}
}

func deleteOldGroup(m *memory) {
	delete(m.groups, 0)
}

func restoreStaleGroup(m *memory) {
	m.groups[0] = cluster.Totals{Count: 1, Checksum: 77}
}

// keepArriving has a document arrive during each regrouping, under the id that idOf gives.
func (m *memory) keepArriving(idOf func() int) {
	arrive := func() {
		id := idOf()
		m.write(id, sourceDocument{group: id, stamp: watermark + m.writes})
	}
	arrive()
	m.meanwhile = arrive
}

func (m *memory) unusedID() int {
	return 100 + int(m.writes)
}

func TestAuditDoesNotChaseDocumentsThatKeepArriving(t *testing.T) {
	m := audited(t)
	m.keepArriving(m.unusedID)
	next, err := m.audit(watermark)
	require.NoError(t, err)
	assert.Equal(t, []int64{watermark}, m.regroupedFrom)

	m.meanwhile = func() {}
	_, err = m.audit(next)
	require.NoError(t, err)
	assert.Equal(t, []int64{next}, m.regroupedFrom)
	assert.Equal(t, groupsOf(m.documents), m.groups)
}

func TestAuditFindsADeletionWhileDocumentsKeepArriving(t *testing.T) {
	m := audited(t)
	m.keepArriving(m.unusedID)
	delete(m.documents, oldDocument)
	_, err := m.audit(watermark)
	require.NoError(t, err)
	assert.NotContains(t, m.groups, 0)
}

func TestAuditLeavesASourceThatKeepsBeingOverwrittenToTheNextRun(t *testing.T) {
	m := audited(t)
	m.keepArriving(func() int { return lastDocument })
	delete(m.documents, oldDocument)
	next, err := m.audit(watermark)
	require.NoError(t, err)
	assert.Len(t, m.regroupedFrom, 5)
	assert.NotContains(t, m.regroupedFrom, int64(all), "writes in flight are no reason to rebuild everything")

	m.meanwhile = func() {}
	_, err = m.audit(next)
	require.NoError(t, err)
	assert.Equal(t, groupsOf(m.documents), m.groups)
}

func TestAuditFailsRatherThanAcceptWhatNoRebuildMends(t *testing.T) {
	for want, spoil := range map[string]func(*memory){
		"source has 2 documents, but a full rebuild accounts for 3": addForeignGroup,
		"source has 2 documents, but a full rebuild accounts for 1": deleteOldGroup,
		"accounts for 2, or for other versions of them":             restoreStaleGroup,
	} {
		for _, from := range []int64{all, watermark} {
			m := audited(t)
			spoil(m)
			m.meanwhile = func() { spoil(m) }
			_, err := m.audit(from)
			assert.ErrorContains(t, err, want)
		}
	}
}

func TestAuditNamesAForeignWriterThoughDocumentsKeepArriving(t *testing.T) {
	m := audited(t)
	m.keepArriving(m.unusedID)
	arrive := m.meanwhile
	m.meanwhile = func() {
		arrive()
		addForeignGroup(m)
	}
	_, err := m.audit(watermark)
	assert.ErrorContains(t, err, "is another program writing to recs's own indices?")
}

func TestAnAuditThatFailsAtAnyRequestIsFinishedByTheNext(t *testing.T) {
	veryLate := writing(newDocument, 2, 5)
	whole := audited(t)
	veryLate(whole)
	_, err := whole.audit(watermark)
	require.NoError(t, err)

	for call := 1; call <= whole.calls; call++ {
		m := audited(t)
		veryLate(m)
		m.failingCall = call
		_, err := m.audit(watermark)
		require.ErrorIs(t, err, errDown)

		m.failingCall = 0
		_, err = m.audit(watermark)
		require.NoError(t, err)
		assert.Equal(t, groupsOf(m.documents), m.groups)
	}
}

// changeAtRandom writes, overwrites and deletes documents, with stamps on both sides of a watermark.
func (m *memory) changeAtRandom(t *rapid.T, around int64) {
	for range rapid.IntRange(0, 5).Draw(t, "changes") {
		id := rapid.IntRange(0, 12).Draw(t, "id")
		if rapid.IntRange(0, 3).Draw(t, "kind") == 0 {
			delete(m.documents, id)
			continue
		}
		m.write(id, sourceDocument{
			group: rapid.IntRange(0, 4).Draw(t, "group"),
			stamp: max(around+rapid.Int64Range(-100_000, 100_000).Draw(t, "stamp"), 1),
		})
	}
}

func TestAuditFindsEveryWriteAndDeletion(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		m := newMemory()
		var covered int64
		for range rapid.IntRange(1, 10).Draw(t, "runs") {
			m.changeAtRandom(t, covered)
			next, err := m.audit(covered)
			require.NoError(t, err)
			require.Equal(t, groupsOf(m.documents), m.groups)
			covered = next
		}
	})
}

func TestAQuietAuditMendsWhateverChangedDuringEarlierOnes(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		m := newMemory()
		var covered int64
		m.meanwhile = func() { m.changeAtRandom(t, covered) }
		for range rapid.IntRange(1, 5).Draw(t, "busy runs") {
			m.changeAtRandom(t, covered)
			next, err := m.audit(covered)
			require.NoError(t, err, "recs's own writers are never taken for a foreign one")
			require.GreaterOrEqual(t, next, covered)
			covered = next
		}

		m.meanwhile = func() {}
		_, err := m.audit(covered)
		require.NoError(t, err)
		require.Equal(t, groupsOf(m.documents), m.groups)
	})
}
