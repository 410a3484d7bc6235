package acceptance_test

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
)

// The bodies are those that the configurations in docs/sending.md make, going by each program's manual and source.
func TestShippersBodiesAreTakenAndCountOnceWhenSentAgain(t *testing.T) {
	t.Parallel()
	bodies := map[string]string{
		"logstash": `[{"@timestamp":"2026-03-02T09:00:00.123456789Z","@version":"1","message":%[1]s,` +
			`"event":{"original":%[1]s},"host":{"name":"web-1"},"log":{"file":{"path":"/var/log/clicks.log"}}}]`,
		"filebeat": `[{"@timestamp":"2026-03-02T09:00:00.123Z","@version":"1","message":%[1]s,` +
			`"event":{"original":%[1]s},"tags":["beats_input_codec_plain_applied"],"input":{"type":"filestream"},` +
			`"agent":{"type":"filebeat","id":"a1","name":"web-1"},"ecs":{"version":"8.0.0"},"host":{"name":"web-1"},` +
			`"log":{"offset":0,"file":{"path":"/var/log/clicks.log"}}}]`,
		"vector": `[{"file":"/var/log/clicks.log","host":"web-1","message":%[1]s,"source_type":"file",` +
			`"timestamp":"2026-03-02T09:00:00.123456789Z"}]`,
		"fluentbit": `{"date":1772442000.123456,"log":%[1]s}` + "\n",
	}
	s := newShop(t)
	s.ok("setup")
	s.dataDir()
	s.env["RECS_INGEST_KEY"] = "ingest-secret"
	web := s.serve()
	for shipper, body := range bodies {
		line := strconv.Quote(fmt.Sprintf(`{"query":%q,"session_id":%[1]q}`, shipper))
		for range 2 {
			reply := web.post(fmt.Sprintf(body, line), "Authorization", "Bearer ingest-secret")
			assert.JSONEq(t, `{"accepted":1,"rejected":0}`, reply.text, shipper)
		}
	}
	web.drainAndStop()

	assert.Equal(t, len(bodies), s.count(s.Events()))
	assert.Equal(t, "filebeat:1 fluentbit:1 logstash:1 vector:1",
		s.rows("searches", "--since", "2026-03-02", "--until", "2026-03-03"))
}
