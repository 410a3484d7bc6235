package collector

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func from(visitor string, events int) load {
	return load{events: events, byVisitor: map[string]int{visitor: events}}
}

func TestAVisitorMayBurstByOneBatchAndThenKeepsToTheRate(t *testing.T) {
	now := time.Now()
	l := newLimits(DefaultMaxRate, 50)
	unknown := &Sender{}
	require.True(t, l.admit(now, unknown, from("ann", MaxBatch)))
	assert.False(t, l.admit(now, unknown, from("ann", 1)))
	assert.True(t, l.admit(now, unknown, from("bob", 1)))
	assert.True(t, l.admit(now, &Sender{Address: "office"}, from("ann", 1)), "nobody elsewhere uses up her share")

	later := now.Add(time.Second)
	assert.False(t, l.admit(later, unknown, from("ann", 51)))
	assert.True(t, l.admit(later, unknown, from("ann", 50)))
}

func TestAnAddressIsChargedForItsBytesUnlessItIsTrusted(t *testing.T) {
	now := time.Now()
	l := newLimits(DefaultMaxRate, 50)
	require.True(t, l.admit(now, &Sender{Address: "office"}, load{events: 1, bytes: MaxBatch * eventBytes}))
	assert.False(t, l.admit(now, &Sender{Address: "office"}, from("new", 1)))
	assert.True(t, l.admit(now, &Sender{Address: "office", Trusted: true}, load{events: 1}))
}

func TestARefusedRequestIsChargedToNoLimit(t *testing.T) {
	now := time.Now()
	l := newLimits(2*MaxBatch, 50)
	require.True(t, l.admit(now, &Sender{}, from("ann", MaxBatch)))
	require.False(t, l.admit(now, &Sender{}, from("ann", MaxBatch)))
	assert.True(t, l.admit(now, &Sender{}, from("bob", MaxBatch)))
	assert.False(t, l.admit(now, &Sender{Trusted: true}, load{events: 1}), "the limit on all holds for the trusted too")
}
