package acceptance_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// spelt is a list of objects by some of their fields. With none named it is "id:count id:count".
func spelt(list gjson.Result, fields ...string) string {
	if fields == nil {
		fields = []string{"id", "count"}
	}
	var entries []string
	for _, entry := range list.Array() {
		var values []string
		for _, field := range fields {
			values = append(values, entry.Get(field).String())
		}
		entries = append(entries, strings.Join(values, ":"))
	}
	return strings.Join(entries, " ")
}

// assertFields checks the fields that the JSON object want has, and no others. Its keys may be gjson paths.
func assertFields(t *testing.T, want string, got gjson.Result) {
	t.Helper()
	require.True(t, gjson.Valid(want), want)
	for path, value := range gjson.Parse(want).Map() {
		assert.JSONEq(t, value.Raw, got.Get(path).Raw, path)
	}
}

// eventually waits for a condition to hold. The longer it has waited the more seldom it asks, since asking
// mostly runs a command.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	began := time.Now()
	for !holds() {
		waited := time.Since(began)
		require.Less(t, waited, 2*time.Minute, "waited in vain until %s", what)
		time.Sleep(min(20*time.Millisecond+waited/10, 500*time.Millisecond))
	}
}
