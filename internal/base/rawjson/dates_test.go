package rawjson_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"recs/internal/base/rawjson"
	"recs/internal/testkit/seeded"
)

func TestADateHasThreeDecimalsAndReadsBack(t *testing.T) {
	first := time.Date(1, time.January, 1, 0, 0, 0, 0, time.UTC).UnixMilli()
	last := time.Date(9999, time.December, 31, 0, 0, 0, 0, time.UTC).UnixMilli()
	seeded.Check(t, func(t *rapid.T) {
		millis := rapid.Int64Range(first, last).Draw(t, "millis")
		written := string(rawjson.AppendDate(nil, millis))
		require.Equal(t, time.UnixMilli(millis).UTC().Format(`"2006-01-02T15:04:05.000Z"`), written)
		require.Equal(t, millis, rawjson.Millis(gjson.Parse(written)))
	})
}

func TestMillisReadsTheFormsThatAClusterTakes(t *testing.T) {
	for value, want := range map[string]string{
		`"2026-03-02T09:30:15.25+01:00"`: "2026-03-02T08:30:15.25Z",
		`"2026-03-02T09:30:15+0100"`:     "2026-03-02T08:30:15Z",
		`"2026-03-02T09:30:15+01"`:       "2026-03-02T08:30:15Z",
		`"2026-03-02T09:30:15"`:          "2026-03-02T09:30:15Z",
		`"2026-03-02T09:30"`:             "2026-03-02T09:30:00Z",
		`"2026-03-02"`:                   "2026-03-02T00:00:00Z",
		`"2026"`:                         "2026-01-01T00:00:00Z",
		`1772443815000`:                  "2026-03-02T09:30:15Z",
		`"1772443815000"`:                "2026-03-02T09:30:15Z",
	} {
		read := time.UnixMilli(rawjson.Millis(gjson.Parse(value)))
		assert.Equal(t, want, read.UTC().Format(time.RFC3339Nano), value)
	}
}

func TestWhatIsNoDateReadsAsZero(t *testing.T) {
	for _, value := range []string{``, `null`, `""`, `"soon"`, `{}`} {
		assert.Zero(t, rawjson.Millis(gjson.Parse(value)), value)
	}
}
