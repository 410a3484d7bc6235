package acceptance_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/testkit"
)

const ordersOfCustomers = `order,sku,customer id
1,TEA,ann@example.com
2,TEA,ann@example.com
3,MUG,bob
3,SPOON,bob
4,POT,staff
5,POT,staff
6,POT,
6,LID,
`

func TestACustomersListFollowsTheirViewsAndForgetsThem(t *testing.T) {
	t.Parallel()
	const ann = "Ann@example.com"
	s := newShop(t)
	s.dataDir()
	s.load(ordersOfCustomers, "--sync")
	s.ok("sync", "--exclude-customers", "staff")
	proxy := s.proxied()
	web := s.serve("--signing-secret", signingSecret)
	reasons := func(reply gjson.Result) string { return spelt(reply.Get("recommendations"), "id", "source") }
	listOf := func(customer string) string {
		reply := web.get("/v1/customers/" + customer + "/recommendations" + signedFor(customer) + "&no_fallback")
		require.Equal(t, http.StatusOK, reply.status, reply.text)
		return reasons(reply.Result)
	}
	assert.Equal(t, "TEA:bought_before", listOf(ann))
	assert.Empty(t, listOf("staff"))

	web.post(view("unsigned", ann, "POT"))
	web.postTrusted(view("trusted", ann, "MUG"))
	const withView = "TEA:bought_before SPOON:bought_together"
	eventually(t, "the trusted view counts", func() bool { return listOf(ann) == withView })
	assert.Equal(t, withView, reasons(s.ok("recommend", "--customer", ann, "--no-fallback")))

	proxy.Set(testkit.Down)
	eventually(t, "the outage is noticed", func() bool { return web.get("/readyz").status != http.StatusOK })
	assert.Equal(t, withView, listOf(ann))
	proxy.Set(nil)

	s.ok("forget", ann)
	eventually(t, "she is a stranger", func() bool { return listOf(ann) == "" })
	assert.Equal(t, s.ok("recommend", "--customer", "stranger").Raw, s.ok("recommend", "--customer", ann).Raw)
}
