package server

import (
	"errors"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"recs/internal/events/collector"
)

func TestAServerInTroubleIsAliveButNotReady(t *testing.T) {
	down := errors.New("search.example does not answer")
	longAgo := time.Now().Add(-collector.MaxWait - time.Minute)
	for name, trouble := range map[string]func(*fakeShop){
		"no sync was ever read": func(s *fakeShop) { s.failure = down },
		"the cluster is down":   func(s *fakeShop) { s.outage = down },
		"the backlog is full":   func(s *fakeShop) { s.health.Full = true },
		"an event waits long":   func(s *fakeShop) { s.health.OldestWaiting = longAgo },
	} {
		t.Run(name, func(t *testing.T) {
			api := newAPI(t, withEverySecret())
			trouble(api.shop)
			assert.Equal(t, Health{Status: "ok"}, decode[Health](t, api.get("/healthz")))
			detail := requireProblem(t, http.StatusServiceUnavailable, api.get("/readyz"))
			assert.NotContains(t, detail, "search.example")
		})
	}
}

func TestEventsThatAreSetAsideOnlyDegradeAServer(t *testing.T) {
	api := newAPI(t, withEverySecret())
	assert.JSONEq(t, `{"status": "ok"}`, api.get("/readyz").Body.String())

	api.shop.health = collector.Health{SetAside: 3, OldestWaiting: time.Now()}
	assert.Equal(t, Health{Status: "degraded", SetAside: 3}, decode[Health](t, api.get("/readyz")))
}
