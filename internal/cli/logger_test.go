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

func TestTheLogIsJSONInAPipeAndTextOnATerminal(t *testing.T) {
	var pipe, terminal bytes.Buffer
	for _, out := range []*printer{{stderr: &pipe}, {stderr: &terminal, stderrIsTerminal: true}} {
		logger := newLogger(out, false)
		logger.Debug().Msg("detail")
		logger.Warn().Msg("trouble")
	}
	assert.Regexp(t, `^\{"level":"warn","time":"[^"]+","message":"trouble"\}\n$`, pipe.String())
	assert.Regexp(t, `^[^{]*WRN.*trouble.*\n$`, terminal.String())
}
