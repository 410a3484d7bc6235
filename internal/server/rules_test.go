package server

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnAddedRuleComesBackWithItsID(t *testing.T) {
	reply := newAPI(t, withEverySecret()).post("/v1/rules", `{"kind": "hide", "product": "TEA"}`, asAdmin)
	assert.Equal(t, http.StatusCreated, reply.Code)
	assert.JSONEq(t, `{"id": "r1", "kind": "hide", "product": "TEA"}`, reply.Body.String())
}

func TestARuleForAnUnknownProductIsABadRequest(t *testing.T) {
	reply := newAPI(t, withEverySecret()).post("/v1/rules", `{"kind": "hide", "product": "SOFA"}`, asAdmin)
	assert.Contains(t, requireProblem(t, http.StatusBadRequest, reply), `"SOFA"`)
}

func TestARuleWithAMisspeltFieldIsRefused(t *testing.T) {
	const draft = `{"kind": "hide", "product": "TEA", "end": "2030-01-01"}`
	requireProblem(t, http.StatusUnprocessableEntity, newAPI(t, withEverySecret()).post("/v1/rules", draft, asAdmin))
}
