package collector

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rs/zerolog"
	"github.com/stretchr/testify/assert"
)

func TestAChoreIsRetriedSoonAndLogsEachOutageOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		ctx, stop := context.WithCancel(zerolog.New(&log).WithContext(t.Context()))
		defer stop()
		down := errors.New("down")
		outcomes := []error{down, down, nil, down}
		began := time.Now()
		var minutes []float64

		do := func(context.Context) error {
			minutes = append(minutes, time.Since(began).Minutes())
			if len(minutes) > len(outcomes) {
				stop()
				return ctx.Err()
			}
			return outcomes[len(minutes)-1]
		}
		chore{what: "sweep", every: time.Hour, do: do}.repeat(ctx)
		assert.Equal(t, []float64{0, 1, 2, 62, 63}, minutes)
		assert.Equal(t, 2, strings.Count(log.String(), "cannot sweep"))
	})
}
