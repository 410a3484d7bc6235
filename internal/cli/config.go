package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-viper/mapstructure/v2"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/spf13/viper"
	"go.yaml.in/yaml/v3"

	"recs/internal/events/event"
	"recs/internal/settings"
)

// sections are the parts of recs.yaml that no flag can hold.
type sections struct {
	Events event.Config `json:"events"`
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

// configure fills the flags that were not given from RECS_* variables, then from recs.yaml.
func (e *Env) configure(command *cobra.Command) error {
	if !command.Flags().Changed("config") {
		e.configPath = e.Getenv("RECS_CONFIG")
	}
	file, err := e.readConfig(command.Root())
	if err != nil {
		return fmt.Errorf("%s: %w", e.configPath, err)
	}
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		if err != nil || flag.Changed || flag.Annotations[onceOnly] != nil || slices.Contains([]string{"help", "version", "config"}, flag.Name) {
			return
		}
		variable := "RECS_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		if value := e.Getenv(variable); value != "" {
			err = setFlag(flag, value, variable)
		} else if file.IsSet(flag.Name) {
			err = setFlag(flag, file.Get(flag.Name), e.configPath+": "+flag.Name)
		}
	})
	return err
}

func setFlag(flag *pflag.Flag, value any, origin string) (err error) {
	var texts []string
	switch typed := value.(type) {
	case string:
		err = flag.Value.Set(typed)
	case []any:
		for _, item := range typed {
			texts = append(texts, fmt.Sprint(item))
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(typed)) {
			texts = append(texts, fmt.Sprint(key, "=", typed[key]))
		}
	}
	if _, isText := value.(string); !isText {
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			err = list.Replace(texts)
		} else {
			err = errors.New("it takes one value")
		}
	}
	if flag.Changed = true; err != nil {
		return fmt.Errorf("%s: %w", origin, err)
	}
	return nil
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
