package cli

import (
	"context"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyAYesIsAYes(t *testing.T) {
	for answer, want := range map[string]bool{
		"y\n": true, " YES \r\n": true, "y": true,
		"": false, "\n": false, "n\n": false, "yes please\n": false,
	} {
		env := &Env{Stdin: strings.NewReader(answer), Stderr: io.Discard}
		assert.Equal(t, want, env.ask(t.Context(), "Delete?"), "%q", answer)
	}
}

func TestEachQuestionTakesOneLineOfAPipe(t *testing.T) {
	env := &Env{Stdin: strings.NewReader("n\ny\n"), Stderr: io.Discard}
	assert.ErrorContains(t, env.confirmDeletion(t.Context(), "Delete?"), "nothing was deleted")
	assert.NoError(t, env.confirmDeletion(t.Context(), "Delete?"))
}

func TestAnInterruptionIsANo(t *testing.T) {
	keyboard, keys := io.Pipe()
	defer keys.Close()
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	env := &Env{Stdin: keyboard, Stderr: io.Discard}
	assert.False(t, env.ask(ctx, "Delete?"))
}
