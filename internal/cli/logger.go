package cli

import (
	"time"

	"github.com/rs/zerolog"
)

// newLogger logs to stderr: as text on a terminal, and as JSON lines in a pipe.
func newLogger(out *printer, verbose bool) zerolog.Logger {
	stream := out.stderr
	if out.stderrIsTerminal {
		stream = zerolog.ConsoleWriter{Out: out.stderr, TimeFormat: time.TimeOnly}
	}
	level := zerolog.InfoLevel
	if verbose {
		level = zerolog.DebugLevel
	}
	return zerolog.New(zerolog.SyncWriter(stream)).Level(level).With().Timestamp().Logger()
}
