package testkit_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/testkit"
)

func TestFailedItemsReachNoClusterAndKeepTheirPlaceInTheReply(t *testing.T) {
	const (
		good     = `{"index":{}}` + "\n" + `{"name":"good"}` + "\n"
		bad      = `{"index":{}}` + "\n" + `{"name":"bad"}` + "\n"
		deletion = `{"delete":{"_id":"old"}}` + "\n"
	)
	cases := map[string]struct {
		sent, clusterReply       string
		wantPassed, wantStatuses string
	}{
		"among others": {
			sent:         deletion + bad + good,
			clusterReply: `{"items":[{"delete":{"status":200}},{"index":{"status":201}}]}`,
			wantPassed:   deletion + good,
			wantStatuses: "[200,400,201]",
		},
		"alone": {sent: bad + bad, wantStatuses: "[400,400]"},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			var passed string
			cluster := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				body, err := io.ReadAll(r.Body)
				require.NoError(t, err)
				passed = string(body)
				_, _ = io.WriteString(w, c.clusterReply)
			})
			request := httptest.NewRequestWithContext(t.Context(), "POST", "/_bulk", strings.NewReader(c.sent))
			reply := httptest.NewRecorder()

			testkit.FailItemsWith("bad", http.StatusBadRequest, "some_exception")(reply, request, cluster)

			assert.Equal(t, c.wantPassed, passed)
			assert.Equal(t, c.wantStatuses, gjson.Get(reply.Body.String(), "items.#.*.status").Raw)
		})
	}
}
