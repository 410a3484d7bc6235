package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"recs/internal/base/period"
)

// durationVar defines a flag for a length of time, which takes days, weeks, months and years too.
func durationVar(flags *pflag.FlagSet, into *time.Duration, name string, initial time.Duration, usage string) {
	*into = initial
	flags.Var(&lengthValue{into: into, parse: period.Duration}, name, usage)
}

// retentionVar defines a flag for the age at which data is deleted: a day at least, or 0 to keep it all.
func retentionVar(flags *pflag.FlagSet, into *time.Duration, name, usage string) {
	flags.Var(&lengthValue{into: into, parse: period.LongDuration}, name, usage)
}

// lengthValue is a pflag.Value for a length of time.
type lengthValue struct {
	into  *time.Duration
	parse func(string) (time.Duration, error)
}

func (v *lengthValue) Set(text string) error {
	length, err := v.parse(text)
	if err != nil {
		return err
	}
	*v.into = length
	return nil
}

// String is as short as a person would type it: 10m, and not 10m0s.
func (v *lengthValue) String() string {
	if *v.into == 0 {
		return ""
	}
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(v.into.String())
}

func (v *lengthValue) Type() string {
	return "length"
}

// daysValue is a pflag.Value for a length that is kept in days: a day at least, or 0 for none.
type daysValue float64

func (v *daysValue) Set(text string) error {
	length, err := period.LongDuration(text)
	if err != nil {
		return err
	}
	*v = daysValue(length.Hours() / 24)
	return nil
}

func (v *daysValue) String() string {
	if *v == 0 {
		return ""
	}
	return fmt.Sprint(float64(*v), "d")
}

func (v *daysValue) Type() string {
	return "length"
}

// countValue is a pflag.Value for a whole number that has a floor and no default.
type countValue struct {
	least int
	store func(int)
	text  string
}

func (v *countValue) Set(text string) error {
	number, err := strconv.Atoi(text)
	if err != nil || number < v.least {
		return fmt.Errorf("it takes a whole number from %d up", v.least)
	}
	v.text = text
	v.store(number)
	return nil
}

func (v *countValue) String() string {
	return v.text
}

func (v *countValue) Type() string {
	return "int"
}

// oneFileValue is a pflag.Value for a file. It refuses a second one, which would silently take the first one's place.
type oneFileValue string

func (v *oneFileValue) Set(path string) error {
	if *v != "" {
		return errors.New("it takes one file; join the files, or import them")
	}
	*v = oneFileValue(path)
	return nil
}

func (v *oneFileValue) String() string {
	return string(*v)
}

func (v *oneFileValue) Type() string {
	return "string"
}

// parseRoles reads the ROLE=NAME values of a flag.
func parseRoles(flag string, texts []string) (map[string]string, error) {
	names := make(map[string]string)
	for _, text := range texts {
		role, name, found := strings.Cut(text, "=")
		if !found {
			return nil, usagef("--%s takes ROLE=NAME, not %q", flag, text)
		}
		names[strings.ToLower(strings.TrimSpace(role))] = strings.TrimSpace(name)
	}
	return names, nil
}
