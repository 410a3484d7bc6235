package cli

import (
	"sync"
	"time"

	"github.com/rs/zerolog"
)

// wordLoggedErrors runs once, since zerolog has one such setting for the whole process.
var wordLoggedErrors = sync.OnceFunc(func() {
	zerolog.ErrorMarshalFunc = func(err error) any {
		if err == nil {
			// This leaves the field out of the entry.
			return nil
		}
		return word(err)
	}
})

// newLogger logs to stderr: as text on a terminal, and as JSON lines in a pipe.
func newLogger(out *printer, verbose bool) zerolog.Logger {
	wordLoggedErrors()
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
