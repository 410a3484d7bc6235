package install

import (
	"net/http"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/base/advice"
	"recs/internal/cluster"
	"recs/internal/storage"
)

var (
	names  = storage.Names{Prefix: "shop"}
	define = definitions{names: names}

	olderMark = storage.Mark{ManagedBy: storage.Owner, Format: 1, Revision: revision - 1}
)

func bodyOf(t *testing.T, request cluster.Request) gjson.Result {
	t.Helper()
	encoded, err := json.Marshal(request.Body)
	require.NoError(t, err, request.Path)
	return gjson.ParseBytes(encoded)
}

// planner is an installer that has found some resources, and sends nothing.
func planner(existing ...Resource) *installer {
	in := newInstaller(storage.NewShop(nil, names.Prefix))
	in.existing = existing
	return in
}

func index(name string, mark storage.Mark) Resource {
	return Resource{Kind: KindIndex, Name: name, mark: mark}
}

func TestEveryDefinitionIsFilledInAndKnownAgainAsRecssOwn(t *testing.T) {
	for _, request := range Requests(names, storage.Layout{}, "variants.sku") {
		body := bodyOf(t, request)
		assert.NotContains(t, body.Raw, "${", request.Path)
		assert.Contains(t, request.Path, "/shop-")
		switch {
		case strings.HasPrefix(request.Path, policyPath):
			name := strings.TrimSuffix(strings.TrimPrefix(request.Path, policyPath), "/_execute")
			assert.True(t, define.isPolicyName(name), name)
		case strings.HasPrefix(request.Path, pipelinePath):
			assert.Equal(t, ownMark, markInDescription(body.Get("description").Str), request.Path)
		case strings.HasPrefix(request.Path, "/_"):
			assert.Equal(t, ownMark, storage.ParseMark(body.Get("_meta").Raw), request.Path)
		default:
			assert.Equal(t, ownMark, storage.ParseMark(body.Get("mappings._meta").Raw), request.Path)
		}
	}
	assert.False(t, markInDescription("Adds a timestamp.").IsOurs())
	assert.False(t, define.isPolicyName("shop-eu-recommendations-0123abcd"))
}

func TestAShopsOwnTextIsNeverReadAsAPlaceholder(t *testing.T) {
	body := bodyOf(t, define.ordersPipeline(map[string]string{"${prefix}": `"${mark}"`}, "g"))
	assert.Contains(t, body.Raw, `{"${prefix}":"\"${mark}\""}`)
}

func TestTheLayoutAppliesExceptWhereAnIndexHasItsOwn(t *testing.T) {
	kept := storage.Layout{Shards: 3, Replicas: new(2), Lifecycle: "old"}
	layout := layoutOver(storage.Layout{Replicas: new(0)}, kept)
	assert.JSONEq(t,
		`{"auto_expand_replicas":"false","number_of_replicas":0,"number_of_shards":3,"lifecycle.name":"old"}`,
		bodyOf(t, define.eventsTemplate(layout)).Get("template.settings").Raw)
	assert.EqualValues(t, 1, define.index("state", layout).Settings["number_of_shards"])
}

func TestInstallingRefusesWhatIsNotItsOwnOrIsNewer(t *testing.T) {
	newerFormat, newerRevision := ownMark, ownMark
	newerFormat.Format++
	newerRevision.Revision++
	for want, resource := range map[string]Resource{
		"will not touch it; choose another --prefix": index(names.Orders(), storage.Mark{}),
		"shop-events-undated exists but":             index(names.UndatedEvents(), storage.Mark{}),
		"upgrade recs":                               index(names.EventsOf("2026.03"), newerFormat),
		"from a newer recs":                          index(names.Orders(), newerRevision),
	} {
		assert.Contains(t, advice.Word(planner(resource).checkExisting(), advice.AsFlag), want)
	}
	inNobodysWay := index(names.EventsOf("theirs"), storage.Mark{})
	assert.NoError(t, planner(inNobodysWay, index(names.Orders(), olderMark)).checkExisting())
}

func TestOnlyWhatIsMissingOrWasAskedForIsWritten(t *testing.T) {
	existing := []Resource{
		index(names.Orders(), olderMark),
		index(names.State(), ownMark),
		index(names.Staging(), ownMark),
		{Kind: KindPipeline, Name: names.OrderItems(), mark: ownMark},
	}
	for _, c := range []struct {
		upgrade, relayout bool
		want              []string
	}{
		{want: nil},
		{upgrade: true, want: []string{"shop-orders"}},
		{upgrade: true, relayout: true, want: []string{"shop-orders", "shop-state"}},
	} {
		in := planner(existing...)
		in.upgrade = c.upgrade
		in.relayout = c.relayout
		for _, resource := range existing {
			in.plan(put(resource.path(), nil))
		}
		assert.NotNil(t, in.plan(put("/"+names.Visits(), nil)))
		assert.Equal(t, []string{"shop-visits"}, in.result.Created)
		assert.Equal(t, c.want, in.result.Upgraded)
	}
}

func TestOnlyANewShopIsInstalledAsMigrated(t *testing.T) {
	assert.False(t, planner().successor(storage.Installation{}).NeedsMigration())

	restored := planner(index(names.Orders(), olderMark)).successor(storage.Installation{})
	assert.True(t, restored.NeedsMigration())
	assert.True(t, restored.HadFormat1)

	format1 := storage.Installation{Format: 1, Revision: 1}
	in := planner()
	assert.Equal(t, storage.Installation{Format: 1, Revision: 1, HadFormat1: true}, in.successor(format1))
	in.upgrade = true
	upgraded := in.successor(format1)
	assert.Equal(t, storage.Format, upgraded.Format)
	assert.True(t, upgraded.NeedsMigration())
}

func TestTeardownLeavesNoIndexWithoutItsPipeline(t *testing.T) {
	going := removal{{Kind: KindPipeline, Name: "shop-products"}}
	pipelines := gjson.Parse(`{
		"calling": {"processors": [{"trim": {}}, {"pipeline": {"name": "shop-products"}}]},
		"apart": {"processors": [{"pipeline": {"name": "theirs"}}]}}`).Map()
	check := func(settings string) error {
		return going.checkUnusedBy(cluster.Index{Name: "catalog", Settings: gjson.Parse(settings)}, pipelines)
	}
	require.ErrorContains(t, check(`{"final_pipeline":"shop-products"}`), "as its final_pipeline")
	require.ErrorContains(t, check(`{"default_pipeline":"calling"}`), "which calls shop-products")
	assert.NoError(t, check(`{"default_pipeline":"apart"}`))
}

func TestAnIndexIsPatchedOnlyIfItKeepsWholeSources(t *testing.T) {
	for mappings, want := range map[string]bool{
		`{}`:                              true,
		`{"_source":{"excludes":[]}}`:     true,
		`{"_source":{"enabled":false}}`:   false,
		`{"_source":{"excludes":["a"]}}`:  false,
		`{"_source":{"includes":["a"]}}`:  false,
		`{"_source":{"mode":"disabled"}}`: false,
	} {
		assert.Equal(t, want, keepsWholeSource(cluster.Index{Mappings: gjson.Parse(mappings)}), mappings)
	}
	disabled := gjson.Parse(`{"mapping":{"source":{"mode":"DISABLED"}}}`)
	assert.False(t, keepsWholeSource(cluster.Index{Settings: disabled}))
}

func TestAnOutageOrABadPasswordIsNoRefusalOfAFeature(t *testing.T) {
	for status, want := range map[int]bool{
		http.StatusBadRequest:         true,
		http.StatusForbidden:          true,
		http.StatusUnauthorized:       false,
		http.StatusTooManyRequests:    false,
		http.StatusServiceUnavailable: false,
	} {
		assert.Equal(t, want, isRefusal(&cluster.Error{Status: status}), status)
	}
}
