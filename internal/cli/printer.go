package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/term"
)

// printer gives a command's result on stdout, and its notes on stderr. Hand it errors as they are, whether as
// values to format or as fields of a result, and it words them.
type printer struct {
	stdout           io.Writer
	stderr           io.Writer
	stdoutIsTerminal bool
	stderrIsTerminal bool
	// json says that the result is wanted as JSON.
	json bool
}

func newPrinter(stdout, stderr io.Writer, asJSON bool) *printer {
	return &printer{
		stdout:           stdout,
		stderr:           stderr,
		stdoutIsTerminal: isTerminal(stdout),
		stderrIsTerminal: isTerminal(stderr),
		json:             asJSON,
	}
}

func isTerminal(stream io.Writer) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// result prints a value as JSON if that is wanted, and otherwise lets asText print it.
func (p *printer) result(value any, asText func()) error {
	if p.json {
		return p.jsonLine(value)
	}
	asText()
	return nil
}

func (p *printer) jsonLine(value any) error {
	encoded, err := json.Marshal(value,
		json.Deterministic(true),
		jsontext.AllowInvalidUTF8(true),
		json.WithMarshalers(json.MarshalToFunc(encodeError)),
	)
	if err != nil {
		return err
	}
	return p.raw(append(encoded, '\n'))
}

func encodeError(encoder *jsontext.Encoder, err error) error {
	return encoder.WriteToken(jsontext.String(word(err)))
}

// raw prints a result that is encoded already.
func (p *printer) raw(encoded []byte) error {
	_, err := p.stdout.Write(encoded)
	return err
}

// linef prints a line of the result.
func (p *printer) linef(format string, values ...any) {
	fmt.Fprintln(p.stdout, printableLines(sprintWorded(format, values...)))
}

// notef tells the operator something, in one line on stderr.
func (p *printer) notef(format string, values ...any) {
	fmt.Fprintln(p.stderr, printable(sprintWorded(format, values...)))
}

// sprintWorded is fmt.Sprintf, with each error among the values put into words.
// It hands on values itself, and no copy, so that go vet checks its callers' formats.
func sprintWorded(format string, values ...any) string {
	for i, value := range values {
		if err, ok := value.(error); ok {
			values[i] = word(err)
		}
	}
	return fmt.Sprintf(format, values...)
}

// when is relative on a terminal, and RFC 3339 in a pipe.
func (p *printer) when(t time.Time) string {
	if t.IsZero() {
		return "never"
	}
	ago := time.Since(t)
	if p.stdoutIsTerminal && ago >= 0 {
		return roughly(ago) + " ago"
	}
	return t.UTC().Format(time.RFC3339)
}

func roughly(length time.Duration) string {
	switch {
	case length < 2*time.Minute:
		return fmt.Sprintf("%.0f s", length.Seconds())
	case length < 2*time.Hour:
		return fmt.Sprintf("%.0f min", length.Minutes())
	case length < 48*time.Hour:
		return fmt.Sprintf("%.0f h", length.Hours())
	}
	return fmt.Sprintf("%.0f days", length.Hours()/24)
}

// printable keeps text from files and shoppers from steering the terminal, or from starting a line.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, text)
}

// printableLines is printable for a text that may have several lines.
func printableLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = printable(line)
	}
	return strings.Join(lines, "\n")
}
