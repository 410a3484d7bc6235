package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"strings"
)

// confirmDeletion asks a question, and fails unless the answer is yes.
func (e *Env) confirmDeletion(ctx context.Context, question string) error {
	if !e.ask(ctx, question) {
		return errors.New("nothing was deleted; answer y, or give --yes")
	}
	return nil
}

// ask puts a question on stderr, and reports whether the answer is yes. An interruption is a no.
func (e *Env) ask(ctx context.Context, question string) bool {
	fmt.Fprintf(e.Stderr, "%s [y/N] ", question)
	answer := strings.ToLower(strings.TrimSpace(e.readAnswer(ctx)))
	if answer == "y" || answer == "yes" {
		return true
	}
	fmt.Fprintln(e.Stderr)
	return false
}

// readAnswer gives the next line of stdin, or nothing if ctx ends first.
func (e *Env) readAnswer(ctx context.Context) string {
	if e.answers == nil {
		e.answers = bufio.NewReader(e.Stdin)
	}
	answered := make(chan string, 1)
	go func() {
		// The last line may lack its end, and a stdin that cannot be read gives no answer.
		line, _ := e.answers.ReadString('\n')
		answered <- line
	}()
	select {
	case line := <-answered:
		return line
	case <-ctx.Done():
		return ""
	}
}
