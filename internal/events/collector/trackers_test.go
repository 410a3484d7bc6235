package collector

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/events/datadir"
	"recs/internal/events/delivery"
	"recs/internal/events/normalize"
	"recs/internal/privacy/pseudonym"
	"recs/internal/storage"
)

// trackerBodies each have one event, of the customer WHO. Those that can name an agent have AGENT.
var trackerBodies = []string{
	`{"event_name":"view_item","user_pseudo_id":"p","user_id":"WHO","items":[{"item_id":"A"}]}`,
	`{"event_name":"search","user_pseudo_id":"WHO","event_params":[{"key":"ga_session_id","value":{"int_value":1}}]}`,
	`{"client_id":"WHO","events":[{"name":"view_item","params":{"items":[{"item_id":"A"}]}}]}`,
	`{"batch":[{"type":"track","event":"Product Viewed","userId":"WHO"}],"context":{"userAgent":"AGENT"}}`,
	`{"type":"page","anonymousId":"WHO","context":{"userAgent":"AGENT","traits":{"email":"bo@example.com"}}}`,
	`{"event":"page_view","collector_tstamp":1,"domain_userid":"WHO","useragent":"AGENT"}`,
	`{"events":[{"eventType":"click","userToken":"t","authenticatedUserToken":"WHO","objectIDs":["A"]}]}`,
	`{"userEvents":[{"eventType":"search","visitorId":"v","userInfo":{"userId":"WHO","userAgent":"AGENT"}}]}`,
	`{"index":{}}` + "\n" + `{"action_name":"click","client_id":"WHO"}`,
	`{"_source":{"type":"view","user_id":"WHO","user_agent":"AGENT"}}`,
	`{"session":1,"user_id":"WHO","user_agent":"AGENT","events":[{"aid":1,"type":"clicks"}]}`,
	`{"message":"{\"type\":\"view\",\"user_id\":\"WHO\",\"user_agent\":\"AGENT\"}"}`,
}

// archiveOne returns the one line that a request adds to the archive.
func archiveOne(t *testing.T, body string, sender Sender) (string, Receipt) {
	t.Helper()
	reader := newRequestReader(normalize.Config{}, unanswered{})
	require.NoError(t, reader.read(body, sender, time.Now(), new(storage.Tombstones)))
	require.Equal(t, 1, reader.receipt.Accepted, body)
	require.Zero(t, reader.receipt.Rejected, body)
	return strings.TrimSpace(string(reader.lines)), reader.receipt
}

func TestEveryTrackersCustomerIsDisguisedAndCanBeForgotten(t *testing.T) {
	const address = "ann@example.com"
	isAnns := datadir.NewMatcher(func(customer string) bool {
		return pseudonym.Digest(customer) == pseudonym.Digest(address)
	})
	for _, body := range trackerBodies {
		line, _ := archiveOne(t, strings.ReplaceAll(body, "WHO", address), Sender{})
		assert.NotContains(t, line, "example.com")
		assert.True(t, isAnns(line), line)

		line, _ = archiveOne(t, body, Sender{})
		assert.NotContains(t, line, "example.com")
		assert.False(t, isAnns(line), line)
	}
}

func TestEveryTrackersCustomerNeedsASignature(t *testing.T) {
	for _, body := range trackerBodies {
		for signer, unsigned := range map[string]int{"WHO": 0, "another": 1} {
			isSigner := func(customer string) bool { return customer == signer }
			_, receipt := archiveOne(t, body, Sender{HasSignature: isSigner})
			assert.Equal(t, unsigned, receipt.Unsigned, body)
		}
	}
}

func TestEveryTrackersCrawlersAreKeptOut(t *testing.T) {
	verdicts := map[string]delivery.Verdict{"Googlebot/2.1": delivery.NotIndexed, "Safari": delivery.Store}
	for _, body := range trackerBodies {
		for agent, want := range verdicts {
			sender := Sender{Agent: agent}
			if strings.Contains(body, "AGENT") {
				sender.Agent = "analytics-node/2"
			}
			line, _ := archiveOne(t, strings.ReplaceAll(body, "AGENT", agent), sender)
			prepared, err := delivery.NewPreparer(delivery.Options{}).Prepare(delivery.ArchiveRecord(line).Record)
			require.NoError(t, err)
			assert.Equal(t, want, prepared.Verdict, line)
		}
	}
}

func TestABatchMayBeLongerThanAnEvent(t *testing.T) {
	const member = `{"type":"track","event":"Product Viewed","anonymousId":"a"}`
	body := `{"batch":[` + strings.Repeat(member+",", 1999) + member + `]}`
	reader := newRequestReader(normalize.Config{}, unanswered{})
	require.NoError(t, reader.read(body, Sender{}, time.Now(), new(storage.Tombstones)))
	assert.Equal(t, Receipt{Accepted: 2000}, reader.receipt)
}
