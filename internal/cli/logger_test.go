package cli

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestALogEntryWithNoErrorHasNoSuchField(t *testing.T) {
	var log bytes.Buffer
	logger := newLogger(&printer{stderr: &log}, true)
	logger.Debug().Err(nil).Msg("GET /")
	assert.Contains(t, log.String(), "GET /")
	assert.NotContains(t, log.String(), "error")
}
