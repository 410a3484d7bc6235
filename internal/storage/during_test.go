package storage_test

import (
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/base/period"
	"recs/internal/storage"
)

func TestDuringLeavesOnlyAZeroEndOpen(t *testing.T) {
	for name, test := range map[string]struct {
		span period.Period
		want string
	}{
		"no ends": {want: `{"match_all":{}}`},
		"both ends": {
			span: period.Period{Since: time.UnixMilli(1000), Until: time.UnixMilli(2000)},
			want: `{"range":{"@timestamp":{"gte":1000,"lt":2000,"format":"epoch_millis"}}}`,
		},
		"a start": {
			span: period.Period{Since: time.UnixMilli(1000)},
			want: `{"range":{"@timestamp":{"gte":1000,"format":"epoch_millis"}}}`,
		},
		"an end at the start of 1970": {
			span: period.Period{Until: time.UnixMilli(0)},
			want: `{"range":{"@timestamp":{"lt":0,"format":"epoch_millis"}}}`,
		},
	} {
		query, err := json.Marshal(storage.During(test.span))
		require.NoError(t, err, name)
		assert.JSONEq(t, test.want, string(query), name)
	}
}
