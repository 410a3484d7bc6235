// Package advice lets an error name the option that mends it, without knowing how the option is spelt.
// A shell has flags, a URL has parameters and a form has labels: each front door words the error for itself.
package advice

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Option is something that a user can choose, by its name in recs.yaml.
type Option struct {
	Name string
	// Value is the one to give it, if the advice has one.
	Value string
}

// Named is an option with no particular value.
func Named(name string) Option {
	return Option{Name: name}
}

// Set is an option with a value.
func Set(name, value string) Option {
	return Option{Name: name, Value: value}
}

// String is the spelling of recs.yaml, for where no front door has worded it.
func (o Option) String() string {
	if o.Value == "" {
		return "`" + o.Name + "`"
	}
	return "`" + o.Name + ": " + o.Value + "`"
}

// Command is one that an operator can run.
type Command struct {
	Name    string
	Options []Option
}

// Run names a command, such as "import products".
func Run(name string, options ...Option) Command {
	return Command{Name: name, Options: options}
}

// String is the command as it is typed, which is the same whatever the front door.
func (c Command) String() string {
	words := []string{"recs", c.Name}
	for _, option := range c.Options {
		words = append(words, AsFlag(option))
	}
	return "`" + strings.Join(words, " ") + "`"
}

// Spelling is a front door's way of naming an option.
type Spelling func(Option) string

// AsFlag is the spelling of a shell.
func AsFlag(option Option) string {
	return strings.TrimSpace("--" + option.Name + " " + option.Value)
}

// Error is an error whose message names options.
type Error struct {
	format string
	values []any
	plain  error
}

// Errorf is fmt.Errorf for a message with an Option among its values.
func Errorf(format string, values ...any) error {
	return &Error{format: format, values: values, plain: fmt.Errorf(format, values...)}
}

func (e *Error) Error() string {
	return e.plain.Error()
}

// Unwrap gives the errors that the format wrapped.
func (e *Error) Unwrap() []error {
	return wrapped(e.plain)
}

// Options are those that the message names, in order.
func (e *Error) Options() []Option {
	var options []Option
	for _, value := range e.values {
		if option, ok := value.(Option); ok {
			options = append(options, option)
		}
	}
	return options
}

func (e *Error) worded(spell Spelling) string {
	values := slices.Clone(e.values)
	for i, value := range values {
		if option, ok := value.(Option); ok {
			values[i] = spell(option)
		}
	}
	return fmt.Errorf(e.format, values...).Error()
}

// Word is an error's message with each option spelt, however deeply it was wrapped.
func Word(err error, spell Spelling) string {
	if err == nil {
		return ""
	}
	message := err.Error()
	if advised, ok := err.(*Error); ok { //nolint:errorlint // The chain is walked below.
		message = advised.worded(spell)
	}
	for _, inner := range wrapped(err) {
		message = strings.Replace(message, inner.Error(), Word(inner, spell), 1)
	}
	return message
}

func wrapped(err error) []error {
	if several, ok := err.(interface{ Unwrap() []error }); ok {
		return several.Unwrap()
	}
	if inner := errors.Unwrap(err); inner != nil {
		return []error{inner}
	}
	return nil
}
