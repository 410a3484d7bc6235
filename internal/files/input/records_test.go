package input_test

import (
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"github.com/zeebo/xxh3"

	"recs/internal/files/input"
)

// hasType takes an object with a type for a record.
func hasType(object, _ string) bool { return gjson.Get(object, "type").Exists() }

func fileOf(t *testing.T, text string) *input.File {
	t.Helper()
	files, _, err := input.Find([]string{"-"}, strings.NewReader(text))
	require.NoError(t, err)
	t.Cleanup(files.Close)
	return files[0]
}

func collect(into *[]input.Record) func(input.Record) error {
	return func(record input.Record) error {
		*into = append(*into, record)
		return nil
	}
}

func records(t *testing.T, text string) []input.Record {
	t.Helper()
	var fromFile, fromMemory []input.Record
	require.NoError(t, fileOf(t, text).Records(input.Options{}, hasType, collect(&fromFile)))
	require.NoError(t, input.ParseRecords(text, hasType, collect(&fromMemory)))
	require.Equal(t, fromFile, fromMemory)
	return fromFile
}

// spell gives each record as "line:n", or "line!" if it is bad.
func spell(records []input.Record) string {
	var spelt []string
	for _, record := range records {
		if record.Err != nil {
			spelt = append(spelt, fmt.Sprint(record.Line, "!"))
		} else {
			spelt = append(spelt, fmt.Sprint(record.Line, ":", gjson.Get(record.JSON, "n").Raw))
		}
	}
	return strings.Join(spelt, " ")
}

func lines(lines ...string) string { return strings.Join(lines, "\n") }

var overLimit = strings.Repeat("x", input.MaxRowBytes)

func TestRecords(t *testing.T) {
	long := `{"pad":"` + overLimit + `"}`
	deep := strings.Repeat(`{"a":`, 40) + "1" + strings.Repeat("}", 40)
	for name, c := range map[string]struct{ text, want string }{
		"record with an array first": {`{"data":[{"n":9}],"type":"x","n":1}`, "1:1"},
		"record with an empty array": {`{"data":[],"type":"x","n":1}`, "1:1"},
		"empty wrapper":              {`{"events":[]}`, ""},
		"array after other members":  {`{"total":2,"Data":[{"n":1},{"n":2}]}`, "1:1 1:2"},
		"array of wrappers":          {`[{"data":[{"n":1}]},{"n":2},{"data":[{"n":3}]}]`, "1:1 1:2 1:3"},
		"other arrays":               {`{"data":[{"n":1}],"errors":[{"n":9}]}`, "1:1"},
		"decided for each line": {
			lines(`{"data":[{"n":1}]}`, `{"data":[],"type":"x","n":2}`, ``, `[{"n":3}]`, `{"rows":[{"n":4}]}`),
			"1:1 2:2 4:3 5:4",
		},
		"bad inner records": {
			`{"data":[{"n":1},7,{oops},{"n":"` + "\xff" + `"},` + deep + `,` + long + `,{"n":2}]}` + "\n" + `{"n":3}`,
			"1:1 1! 1! 1! 1! 1! 1:2 2:3",
		},
		"bad inner record of a short wrapper": {`{"data":[{"n":1},{oops},{"n":"]"}]}`, `1:1 1! 1:"]"`},
		"wrapper over lines":                  {"{\r\n\"data\": [\r\n{\"n\":1},\r\n{\r\n\"n\":2}\r\n]}", "3:1 4:2"},
		"wrapper over later lines": {
			lines(`{"n":1}`, `{"data":[`, `{"n":2},`, `{"n":3}`, `]}`, `{"n":4}`),
			"1:1 3:2 4:3 6:4",
		},
		"record over lines":   {lines(`{"data":[`, `{"n":9},`, `{"n":9}],`, `"type":"x","n":1}`), "1:1"},
		"torn first line":     {lines(`{"data":[{"n":9},`, `{"n":1}`, `{"n":2}`), "1! 2:1 3:2"},
		"torn later line":     {lines(`{"n":1}`, `{"data":[`, `{"n":2}`), "1:1 2! 3:2"},
		"lost line end":       {`{"n":1}{"n":2}`, "1:1 1:2"},
		"text among records":  {lines(`[INFO] started`, `{"n":1}`, `"x"`, `}`), "1! 2:1 3! 4!"},
		"line over the limit": {lines(`{"n":1}`, long, `{"n":2}`), "1:1 2! 3:2"},
		"long record":         {lines(`{"type":"x","data":[`+long+`]}`, `{"n":1}`), "1! 2:1"},
		"long record, told late": {
			`{"data":[{"n":1}],"pad":"` + overLimit + `","type":"x"}`,
			"1:1 1!",
		},
		"long record in an array": {lines(`[`, long+`,`, `{"n":1}`, `]`), "2! 3:1"},
		"torn long wrapper": {
			lines(`{"data":[`+long+`,{"n":1},`, `{"data":[{"n":2}]}`, `{"n":3}`),
			"1! 1:1 1! 2:2 3:3",
		},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, c.want, spell(records(t, c.text))) })
	}
}

func TestADocumentThatBreaksIsRefusedAtItsLine(t *testing.T) {
	for text, want := range map[string]string{
		lines(`[`, `{"n":1},`, `{"n":"2`, `]`):            "broken near line 3",
		lines(`{"data":[`, `{"n":1},`, `{"n":2},`, `{"n`): "broken near line 4",
		lines(`{`, `"n":1`, `}`, `{`, `"n":`):             "broken near line 4",
	} {
		err := input.ParseRecords(text, hasType, func(input.Record) error { return nil })
		assert.ErrorContains(t, err, want, text)
	}
}

func TestPrefixHashesOnlyTheGoodRecords(t *testing.T) {
	first := xxh3.HashStringSeed(`{"n":1}`, 0)
	second := xxh3.HashStringSeed(`{"n":1}`, first)
	for _, text := range []string{
		lines(`{"n":1}`, `{"n":1}`),
		"\r\n  {\"n\":1} \r\n\r\noops\r\n\x00\x00{\"n\":1}\r\n",
		`{"data":[{"n":1}, 7, {"n":1}]}`,
	} {
		var prefixes []uint64
		for _, record := range records(t, text) {
			if record.Err == nil {
				prefixes = append(prefixes, record.Prefix)
			}
		}
		assert.Equal(t, []uint64{first, second}, prefixes, text)
	}
}

func heapInUse() uint64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

func TestALongWrapperStreamsOnAnyLine(t *testing.T) {
	const inner = 40_000
	element := `{"n":2,"pad":"` + strings.Repeat("x", 1000) + `"},`
	parts := []io.Reader{strings.NewReader(`{"n":1}` + "\n" + `{"data":[`)}
	for range inner {
		parts = append(parts, strings.NewReader(element))
	}
	parts = append(parts, strings.NewReader(`{"n":2}],"total":1}`+"\n"+`{"n":3}`))
	files, _, err := input.Find([]string{"-"}, io.MultiReader(parts...))
	require.NoError(t, err)
	defer files.Close()

	before := heapInUse()
	counts := map[string]int{}
	require.NoError(t, files[0].Records(input.Options{}, hasType, func(record input.Record) error {
		spelt := spell([]input.Record{record})
		counts[spelt]++
		if counts[spelt]%10_000 == 0 {
			assert.Less(t, heapInUse(), before+20<<20)
		}
		return nil
	}))
	assert.Equal(t, map[string]int{"1:1": 1, "2:2": inner + 1, "3:3": 1}, counts)
}

func FuzzRecords(f *testing.F) {
	for _, seed := range []string{
		`{"a":1}`, `[{"a":[1]},2]`, `{"events":[{}],"n":"\"]"}`, "{\n\"a\":1\n}\n", `{"data":[],"type":1}{"a":`,
	} {
		f.Add(seed, uint(3))
	}
	f.Fuzz(func(t *testing.T, text string, cut uint) {
		var all []input.Record
		err := input.ParseRecords(text, hasType, collect(&all))
		require.NotErrorIs(t, err, input.ErrStop)
		for _, record := range all {
			require.True(t, record.Err != nil || gjson.Valid(record.JSON) && gjson.Parse(record.JSON).IsObject())
		}
		if strings.ContainsAny(text, "\r\n") {
			return
		}
		// A line that is read in two parts, of which the first is not torn, has the same good records.
		discard := func(input.Record) error { return nil }
		at := cut % uint(len(text)+1)
		var whole, inParts input.Bookmark
		require.NoError(t, whole.Parse(text, hasType, discard))
		require.NoError(t, inParts.Parse(text[:at], hasType, discard))
		if !inParts.Torn {
			require.NoError(t, inParts.Parse(text[at:], hasType, discard))
			require.Equal(t, whole.Prefix, inParts.Prefix)
		}
	})
}
