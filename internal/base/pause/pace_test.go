package pause_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"recs/internal/base/pause"
)

func TestAPaceSlowsWhileNothingChanges(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const busy, idle = time.Second, time.Hour
		var pace pause.Pace
		assert.Equal(t, busy, pace.Gap(busy, idle))
		time.Sleep(2 * time.Minute)
		assert.Equal(t, idle, pace.Gap(busy, idle))
		pace.NoteChange()
		assert.Equal(t, busy, pace.Gap(busy, idle))
	})
}
