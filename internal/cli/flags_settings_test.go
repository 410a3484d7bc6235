package cli

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/lists/catalog"
	"recs/internal/lists/rank"
	"recs/internal/lists/settings"
)

// everySetting gives each setting a value that is not its default.
const everySetting = `--engine builtin --ranking weighted --half-life 2w --size-penalty 1 --trend-boost 0.5
	--once-per-customer --min-count 3 --window 36h --exclude-dates 2026-11-27..2026-11-28,2026-12-25
	--exclude-products A --include-products B --exclude-customers 7,8 --hide C --products-index shop
	--products-id-field sku --products-field Name=title --fill --no-patch`

func parseChange(line string, file sections) (settings.Change, error) {
	var given settingsFlags
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	given.add(flags)
	if err := flags.Parse(strings.Fields(line)); err != nil {
		return nil, err
	}
	return given.change(file)
}

func changed(t *testing.T, kept settings.Settings, line string, file sections) settings.Settings {
	t.Helper()
	change, err := parseChange(line, file)
	require.NoError(t, err)
	result, err := kept.With(change)
	require.NoError(t, err)
	return result
}

func midnight(month time.Month, day int) int64 {
	return time.Date(2026, month, day, 0, 0, 0, 0, time.UTC).UnixMilli()
}

func TestEachFlagReachesItsSetting(t *testing.T) {
	want := settings.Settings{
		Options: rank.Options{
			Ranking:         rank.ByWeight,
			HalfLifeDays:    14,
			SizePenalty:     1,
			TrendBoost:      0.5,
			OncePerCustomer: true,
			MinCount:        3,
			WindowDays:      1.5,
			ExcludeDates: []rank.Span{
				{From: midnight(time.November, 27), Below: midnight(time.November, 29)},
				{From: midnight(time.December, 25), Below: midnight(time.December, 26)},
			},
			ExcludeProducts:  []string{"A"},
			ExcludeCustomers: []string{"7", "8"},
		},
		Products:        catalog.Location{Index: "shop", IDField: "sku", Fields: map[string]string{"name": "title"}},
		Engine:          settings.EngineBuiltin,
		NoPatch:         true,
		Fill:            true,
		Hide:            []string{"C"},
		IncludeProducts: []string{"B"},
	}
	assert.Equal(t, want, changed(t, settings.Defaults(), everySetting, sections{}))
}

func TestEachEntryHasAFieldOfItsOwnOrAParse(t *testing.T) {
	var all settings.Settings
	owners := make(map[uintptr]string)
	for _, s := range settingsTable {
		require.NotEqual(t, s.field == nil, s.parse == nil, s.name)
		if s.parse != nil {
			assert.Zero(t, s.noEffect&unweighted, "%s cannot be a weight", s.name)
			continue
		}
		address := reflect.ValueOf(s.field(&all)).Pointer()
		assert.NotContains(t, owners, address, s.name)
		owners[address] = s.name
	}
}

func TestASettingThatIsLeftOutStays(t *testing.T) {
	pins := []settings.Pin{{For: "MUG", Products: []string{"TEA"}}}
	kept := changed(t, settings.Defaults(), everySetting, sections{pins: &pins})
	assert.Equal(t, pins, kept.Pins)
	assert.Equal(t, kept, changed(t, kept, "", sections{}))
}

func TestADefaultOrNothingCanBeGivenToUndoASetting(t *testing.T) {
	pins := []settings.Pin{{For: "MUG", Products: []string{"TEA"}}}
	kept := changed(t, settings.Defaults(), everySetting, sections{pins: &pins})

	const line = "--ranking count --window 0 --fill=false --hide= --exclude-dates= --products-field name="
	undone := changed(t, kept, line, sections{pins: &[]settings.Pin{}})

	assert.Equal(t, rank.ByCount, undone.Ranking)
	assert.Zero(t, undone.WindowDays)
	assert.False(t, undone.Fill)
	assert.Empty(t, undone.Hide)
	assert.Empty(t, undone.ExcludeDates)
	assert.Empty(t, undone.Products.Fields)
	assert.Empty(t, undone.Pins)
	assert.Equal(t, "shop", undone.Products.Index)
}

func TestABadSettingIsAUsageError(t *testing.T) {
	for line, want := range map[string]string{
		"--engine fast":                          `--engine "fast" is not one of`,
		"--size-penalty 3":                       "--size-penalty (3) and --trend-boost (0) must be from 0 to 2",
		"--exclude-dates friday":                 "--exclude-dates takes a day or FIRST..LAST",
		"--exclude-dates 2026-11-30..2026-11-27": "--exclude-dates takes a day or FIRST..LAST",
		"--products-field title":                 `--products-field takes ROLE=NAME, not "title"`,
		"--products-field colour=c":              `--products-field "colour" is not one of`,
	} {
		_, err := parseChange(line, sections{})
		assert.True(t, isUsage(err), line)
		assert.Contains(t, word(err), want)
	}
}
