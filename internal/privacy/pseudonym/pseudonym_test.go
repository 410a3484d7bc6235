package pseudonym_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/privacy/pseudonym"
)

func TestAnAddressHasOnePseudonymForEachKey(t *testing.T) {
	key, other := pseudonym.NewKey(), pseudonym.NewKey()
	stored := key.Pseudonym("ada@example.org")
	assert.NotContains(t, stored, "example")
	for _, same := range []string{"Ada@Example.org", pseudonym.Digest("ADA@example.org"), stored} {
		assert.Equal(t, stored, key.Pseudonym(same))
	}
	assert.NotEqual(t, stored, key.Pseudonym("bob@example.org"))
	assert.NotEqual(t, stored, other.Pseudonym("ada@example.org"))
	assert.Equal(t, "Customer-7", key.Pseudonym("Customer-7"))
}

func TestMask(t *testing.T) {
	for text, want := range map[string]string{
		"order of o'neil+shop@mail.example.co.uk, please": "order of [email], please",
		"/s?q=zoë%40example.org&page=2":                   "/s?q=[email]&page=2",
		pseudonym.Digest("a@example.org"):                 "[email]",
		"mug@home 2@3.50 100%40":                          "mug@home 2@3.50 100%40",
	} {
		assert.Equal(t, want, pseudonym.Mask(text))
	}
}

func TestADisguisedRecordStillNamesItsCustomer(t *testing.T) {
	record := `{"user":{"id":" Ada\u0040example.org"},"query":"a\nb@example.org","n":[1.50,null],` +
		`"body":"{\"customerid\":\"ada@example.org\"}"}`
	disguised := pseudonym.DisguiseRecord(record, "Ada@example.org")
	digest := pseudonym.Digest("ada@example.org")
	assert.Equal(t, digest, gjson.Get(disguised, "user.id").Str)
	assert.Equal(t, digest, gjson.Get(gjson.Get(disguised, "body").Str, "customerid").Str)
	assert.Equal(t, "a\n[email]", gjson.Get(disguised, "query").Str)
	assert.Equal(t, "[1.50,null]", gjson.Get(disguised, "n").Raw)
}

func FuzzDisguiseRecord(f *testing.F) {
	f.Add(`{"a":["x@example.org",{"b":"{\"c\":\"\\nx@example.org\"}"}]}`)
	f.Fuzz(func(t *testing.T, record string) {
		if !gjson.Valid(record) || strings.Count(record, "{")+strings.Count(record, "[") > 64 {
			return
		}
		disguised := pseudonym.DisguiseRecord(record, "x@example.org")
		require.True(t, gjson.Valid(disguised), disguised)
		require.NotContains(t, disguised, "x@example.org")
	})
}
