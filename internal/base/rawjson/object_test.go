package rawjson_test

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"recs/internal/base/rawjson"
	"recs/internal/testkit/seeded"
)

func TestAnObjectReadsBackAsItWasWritten(t *testing.T) {
	type document struct {
		Text   string   `json:"text"`
		Texts  []string `json:"texts"`
		Whole  int64    `json:"whole"`
		Number float64  `json:"number"`
		Flag   bool     `json:"flag"`
	}
	seeded.Check(t, func(t *rapid.T) {
		want := rapid.Make[document]().Draw(t, "document")
		object := rawjson.NewObject(nil)
		object.String("text", want.Text)
		object.Strings("texts", want.Texts)
		object.Int("whole", want.Whole)
		object.Float("number", want.Number)
		object.Bool("flag", want.Flag)
		written := object.Close()

		var read document
		require.NoError(t, json.Unmarshal(written, &read))
		require.Equal(t, want, read)
		require.NotContains(t, string(written), "\n")
	})
}

func TestOptionalFieldsAreLeftOutWhenEmpty(t *testing.T) {
	object := rawjson.NewObject([]byte("before "))
	object.OptionalString("no text", "")
	object.Flag("no flag", false)
	object.OptionalDate("no date", 0)
	object.OptionalString("text", "a")
	object.Flag("flag", true)
	object.OptionalDate("date", 1)
	assert.Equal(t, `before {"text":"a","flag":true,"date":"1970-01-01T00:00:00.001Z"}`, string(object.Close()))
}

func TestForeignJSONIsCopiedOntoOneLine(t *testing.T) {
	const foreign = "{\"say \\\"hi\\\"\": [1,\r\n2], \"secret\": 3, \"note\": \"a\\nb\"}"
	object := rawjson.NewObject(nil)
	object.CopyFields(foreign, func(name string) bool { return name != "secret" })
	object.Append("last", func(dst []byte) []byte { return append(dst, "null"...) })
	assert.Equal(t, `{"say \"hi\"":[1,2],"note":"a\nb","last":null}`, string(object.Close()))
}

func TestInvalidUTF8IsReplaced(t *testing.T) {
	assert.Equal(t, "\"caf\uFFFD\"", string(rawjson.AppendString(nil, "caf\xe9")))
}

func TestWholeNumbersHaveNoFractionAndHugeOnesDoNotOverflow(t *testing.T) {
	for number, want := range map[float64]string{3: "3", -2: "-2", 4.5: "4.5", 1e30: "1e+30", -1e30: "-1e+30"} {
		assert.Equal(t, want, string(rawjson.AppendFloat(nil, number)))
	}
}

func TestWritingIntoABufferAllocatesNothing(t *testing.T) {
	buffer := make([]byte, 0, 256)
	allocations := testing.AllocsPerRun(10, func() {
		object := rawjson.NewObject(buffer)
		object.String("text", `a "mug"`)
		object.Float("price", 4.5)
		object.OptionalDate("date", 1_772_442_000_123)
		object.Close()
	})
	assert.Zero(t, allocations)
}

func TestShortDecimalsAreWrittenAsAnyNumberIs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 10_000 {
		number := float64(random.IntN(200_000)-20_000) / math.Pow10(random.IntN(9))
		require.Equal(t, string(jsontext.AppendFloat([]byte("10"), number, 64)),
			string(rawjson.AppendFloat([]byte("10"), number)))
	}
}
