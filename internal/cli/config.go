package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/go-viper/mapstructure/v2"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/spf13/viper"
	"go.yaml.in/yaml/v3"

	"recs/internal/events/normalize"
	"recs/internal/lists/settings"
)

// sections are the parts of recs.yaml that no flag can hold.
type sections struct {
	Events normalize.Config `json:"events"`
	// Pins is nil if the file says nothing of them.
	Pins *[]settings.Pin `json:"pins"`
}

// onceOnly marks a flag that is too drastic to be left standing in a file or a variable.
const onceOnly = "once-only"

func markOnceOnly(flags *pflag.FlagSet, names ...string) {
	for _, name := range names {
		_ = flags.SetAnnotation(name, onceOnly, []string{"true"})
	}
}

// These annotate a flag that takes other values than its namesakes in other commands.
const (
	choices = "choices"
	largest = "largest"
)

func markChoices(flags *pflag.FlagSet, name string, values ...string) {
	_ = flags.SetAnnotation(name, choices, values)
}

func markLargestLimit(flags *pflag.FlagSet, number int) {
	_ = flags.SetAnnotation("limit", largest, []string{strconv.Itoa(number)})
}

// takes reports whether a value is within a flag's marks.
func takes(flag *pflag.Flag, value any) bool {
	text := fmt.Sprint(value)
	if values, ok := flag.Annotations[choices]; ok {
		return slices.Contains(values, text)
	}
	if bound, ok := flag.Annotations[largest]; ok {
		most, _ := strconv.Atoi(bound[0])
		number, err := strconv.Atoi(text)
		return err != nil || number <= most
	}
	return true
}

// standingValue is what a variable or the file says of a flag, for every command that has one of that name.
type standingValue struct {
	value  any
	origin string
}

// configure fills the flags that were not given from RECS_* variables, then from recs.yaml.
func (e *Env) configure(command *cobra.Command) error {
	if !command.Flags().Changed("config") {
		e.configPath = e.Getenv("RECS_CONFIG")
	}
	file, err := e.readConfig(command.Root())
	if err != nil {
		return fmt.Errorf("%s: %w", e.configPath, err)
	}
	for _, flag := range openFlags(command) {
		if err := applyFirst(command.Root(), flag, e.standingValues(file, flag.Name)); err != nil {
			return err
		}
	}
	return nil
}

// openFlags are those that the command line has left to standing values.
func openFlags(command *cobra.Command) []*pflag.Flag {
	var open []*pflag.Flag
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		special := slices.Contains([]string{"help", "version", "config"}, flag.Name)
		if !special && !flag.Changed && flag.Annotations[onceOnly] == nil && !overruled(command, flag) {
			open = append(open, flag)
		}
	})
	return open
}

// overruled reports whether the command line has a --format, which beats a standing json.
func overruled(command *cobra.Command, flag *pflag.Flag) bool {
	return flag.Name == "json" && command.Flags().Changed("format")
}

// standingValues are in order of precedence.
func (e *Env) standingValues(file *viper.Viper, name string) []standingValue {
	var values []standingValue
	variable := "RECS_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
	if e.Getenv(variable) != "" {
		values = append(values, standingValue{value: e.Getenv(variable), origin: variable})
	}
	if file.IsSet(name) {
		values = append(values, standingValue{value: file.Get(name), origin: e.configPath + ": " + name})
	}
	return values
}

// applyFirst sets a flag to the first value that is not meant for another command's flag of the same name.
func applyFirst(root *cobra.Command, flag *pflag.Flag, values []standingValue) error {
	for _, standing := range values {
		if takes(flag, standing.value) {
			return setFlag(flag, standing)
		}
		if !anyCommandTakes(root, flag.Name, standing.value) {
			return fmt.Errorf("%s: no command takes \"%v\" for --%s", standing.origin, standing.value, flag.Name)
		}
	}
	return nil
}

func anyCommandTakes(command *cobra.Command, name string, value any) bool {
	flag := command.Flags().Lookup(name)
	if flag != nil && takes(flag, value) {
		return true
	}
	return slices.ContainsFunc(command.Commands(), func(child *cobra.Command) bool {
		return anyCommandTakes(child, name, value)
	})
}

func setFlag(flag *pflag.Flag, standing standingValue) error {
	if err := setValue(flag.Value, standing.value); err != nil {
		return fmt.Errorf("%s: %w", standing.origin, err)
	}
	flag.Changed = true
	return nil
}

func setValue(target pflag.Value, value any) error {
	var texts []string
	switch typed := value.(type) {
	case string:
		return target.Set(typed)
	case []any:
		for _, item := range typed {
			texts = append(texts, fmt.Sprint(item))
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(typed)) {
			texts = append(texts, fmt.Sprint(key, "=", typed[key]))
		}
	}
	list, ok := target.(pflag.SliceValue)
	if !ok {
		return errors.New("it takes one value")
	}
	return list.Replace(texts)
}

func (e *Env) findConfig() (text []byte, err error) {
	if e.configPath != "" {
		return os.ReadFile(e.configPath)
	}
	for _, dir := range []string{".", e.userDir("XDG_CONFIG_HOME", ".config"), "/etc/recs"} {
		e.configPath = filepath.Join(dir, "recs.yaml")
		if text, err = os.ReadFile(e.configPath); !errors.Is(err, fs.ErrNotExist) {
			return text, err
		}
	}
	return nil, nil
}

func (e *Env) readConfig(root *cobra.Command) (*viper.Viper, error) {
	file := viper.New()
	text, err := e.findConfig()
	var document yaml.Node
	if err == nil {
		err = yaml.Unmarshal(text, &document)
	}
	if err != nil || len(document.Content) == 0 {
		return file, err
	}
	keepAsTyped(&document)
	var top map[string]any
	if err := document.Decode(&top); err != nil {
		return nil, fmt.Errorf("it must hold keys and values, such as `url: https://localhost:9200`: %w", err)
	}
	known := flagNames(root)
	for key, value := range top {
		name := strings.ToLower(strings.ReplaceAll(key, "_", "-"))
		if !known[name] && name != "events" && name != "pins" {
			return nil, fmt.Errorf("%q is not a setting; the keys are the names of flags, events, and pins", key)
		}
		file.Set(name, value)
	}
	strict := func(c *mapstructure.DecoderConfig) { c.TagName, c.ErrorUnused = "json", true }
	if err := errors.Join(file.UnmarshalKey("events", &e.sections.Events, strict), file.UnmarshalKey("pins", &e.sections.Pins, strict)); err != nil {
		return nil, err
	}
	return file, e.sections.Events.Check()
}

// keepAsTyped makes every scalar text: YAML would read the id 00417 as an octal number.
func keepAsTyped(node *yaml.Node) {
	if node.Kind == yaml.ScalarNode && node.Tag != "!!null" && node.Tag != "!!merge" {
		node.Tag = "!!str"
	}
	for _, child := range node.Content {
		keepAsTyped(child)
	}
}

func flagNames(command *cobra.Command) map[string]bool {
	names := make(map[string]bool)
	note := func(flag *pflag.Flag) { names[flag.Name] = names[flag.Name] || flag.Annotations[onceOnly] == nil }
	command.Flags().VisitAll(note)
	command.PersistentFlags().VisitAll(note)
	for _, child := range command.Commands() {
		for name, settable := range flagNames(child) {
			names[name] = names[name] || settable
		}
	}
	return names
}
