package doctor

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"

	"recs/internal/base/advice"
	"recs/internal/cluster"
	"recs/internal/ops/status"
	"recs/internal/storage"
)

var (
	shopNames   = storage.Names{Prefix: "shop"}
	errTimedOut = advice.Errorf("raise %s", advice.Named("timeout"))
)

func assertVerdict(t *testing.T, want, got verdict) {
	t.Helper()
	assert.Equal(t, want.outcome, got.outcome, got.detail)
	assert.Contains(t, got.detail, want.detail)
}

func TestReleasesWithEnrichFaults(t *testing.T) {
	outcomes := map[string]string{
		"7.17.0":         Failed,
		"8.1.0":          OK,
		"8.9.0":          Failed,
		"8.9.1":          OK,
		"8.19.7":         OK,
		"9.0.6":          Warning,
		"9.0.7":          OK,
		"9.1.3":          Warning,
		"9.1.4-SNAPSHOT": OK,
	}
	for version, want := range outcomes {
		got := checkVersion(cluster.Server{Elasticsearch: true, Version: version})
		assert.Equal(t, want, got.outcome, version)
	}
}

func TestReleasesOfOpenSearch(t *testing.T) {
	assertVerdict(t, fail("OpenSearch 2.18.0 is too old"), checkVersion(cluster.Server{Version: "2.18.0"}))
	assertVerdict(t, pass("no pivots or enrich"), checkVersion(cluster.Server{Version: "2.19.0"}))
}

type fakeCluster struct {
	diskUsed float64
	err      error
}

func (f fakeCluster) FullestDisk(context.Context) (float64, error) {
	return f.diskUsed, f.err
}

func TestDisk(t *testing.T) {
	assertVerdict(t, pass("84% used"), checkDisk(t.Context(), fakeCluster{diskUsed: 0.84}))
	assertVerdict(t, warn("free some space"), checkDisk(t.Context(), fakeCluster{diskUsed: 0.85}))
	assertVerdict(t, warn("raise --timeout"), checkDisk(t.Context(), fakeCluster{err: errTimedOut}))
}

func TestInstallation(t *testing.T) {
	cases := []struct {
		state status.Status
		err   error
		want  verdict
	}{
		{state: status.Status{Healthy: true, Counts: status.Counts{Lists: 3}}, want: pass("3 lists")},
		{state: status.Status{Problems: []string{"one", "two"}}, want: fail("one; two")},
		{err: storage.ErrNotInstalled, want: pass(`nothing is installed under "shop"`)},
		{err: errTimedOut, want: fail("raise --timeout")},
	}
	for _, c := range cases {
		read := func(context.Context) (status.Status, error) { return c.state, c.err }
		assertVerdict(t, c.want, checkInstallation(t.Context(), read, shopNames))
	}
}

func TestOnlyAFailureMakesAReportUnhealthy(t *testing.T) {
	report := Report{Healthy: true}
	report.add(Check{Outcome: judgeSelfTest(errTimedOut, Warning).outcome})
	assert.True(t, report.Healthy)

	report.add(Check{Outcome: judgeSelfTest(errTimedOut, Failed).outcome})
	report.add(Check{Outcome: judgeSelfTest(nil, Failed).outcome})
	assert.False(t, report.Healthy)
}
