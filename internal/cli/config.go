package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// standingValue is what a variable or recs.yaml says of a flag, for every command that has one of that name.
type standingValue struct {
	// value is a text, or from recs.yaml also a list or a mapping.
	value any
	// origin names the variable, or the file and its key.
	origin string
}

// applyStandingValues fills the flags that were not typed from RECS_* variables, then from recs.yaml.
func applyStandingValues(cmd *cobra.Command, getenv func(string) string, file configFile) error {
	for _, flag := range openFlags(cmd) {
		values := standingValues(flag.Name, getenv, file)
		if err := applyFirst(cmd.Root(), flag, values); err != nil {
			return err
		}
	}
	return nil
}

// openFlags are those that the command line has left to standing values.
func openFlags(cmd *cobra.Command) []*pflag.Flag {
	var open []*pflag.Flag
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if isOpen(cmd, flag) {
			open = append(open, flag)
		}
	})
	return open
}

func isOpen(cmd *cobra.Command, flag *pflag.Flag) bool {
	if flag.Changed || isOnceOnly(flag) {
		return false
	}
	switch flag.Name {
	case "help", "version", "config":
		return false
	case "json":
		// A typed --format beats a standing json.
		return !cmd.Flags().Changed("format")
	}
	return true
}

// standingValues are in order of precedence.
func standingValues(name string, getenv func(string) string, file configFile) []standingValue {
	var values []standingValue
	variable := "RECS_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
	if text := getenv(variable); text != "" {
		values = append(values, standingValue{value: text, origin: variable})
	}
	if file.values.IsSet(name) {
		values = append(values, standingValue{value: file.values.Get(name), origin: file.path + ": " + name})
	}
	return values
}

// applyFirst sets a flag to the first value that is not meant for another command's flag of the same name.
func applyFirst(root *cobra.Command, flag *pflag.Flag, values []standingValue) error {
	for _, standing := range values {
		if takes(flag, standing.value) {
			return standing.applyTo(flag)
		}
		if !anyCommandTakes(root, flag.Name, standing.value) {
			return fmt.Errorf(`%s: no command takes "%v" for --%s`, standing.origin, standing.value, flag.Name)
		}
	}
	return nil
}

func anyCommandTakes(root *cobra.Command, name string, value any) bool {
	for _, cmd := range commandTree(root) {
		flag := cmd.Flags().Lookup(name)
		if flag != nil && takes(flag, value) {
			return true
		}
	}
	return false
}

func (s standingValue) applyTo(flag *pflag.Flag) error {
	if err := setValue(flag.Value, s.value); err != nil {
		return fmt.Errorf("%s: %w", s.origin, err)
	}
	flag.Changed = true
	return nil
}

func setValue(target pflag.Value, value any) error {
	if text, ok := value.(string); ok {
		return target.Set(text)
	}
	list, ok := target.(pflag.SliceValue)
	if !ok {
		return errors.New("it takes one value")
	}
	return list.Replace(itemsOf(value))
}

// itemsOf spells a list's items as they would be typed, and a mapping's as KEY=VALUE.
func itemsOf(value any) []string {
	var items []string
	switch collection := value.(type) {
	case []any:
		for _, item := range collection {
			items = append(items, fmt.Sprint(item))
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(collection)) {
			items = append(items, fmt.Sprint(key, "=", collection[key]))
		}
	}
	return items
}
