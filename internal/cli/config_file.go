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

	"recs/internal/events/normalize"
	"recs/internal/lists/settings"
)

// configFile is recs.yaml. Where there is none, it is empty.
type configFile struct {
	path string
	// values are under the names of their flags.
	values   *viper.Viper
	sections sections
}

// sections are the parts of recs.yaml that no flag can hold.
type sections struct {
	events normalize.Config
	// pins is nil if the file says nothing of them.
	pins *[]settings.Pin
}

// loadConfigFile reads the file that is named, or else the first that exists in the usual folders.
func (e *Env) loadConfigFile(root *cobra.Command) (configFile, error) {
	named := e.global.configPath
	if !e.typed.has("config") {
		named = e.Getenv("RECS_CONFIG")
	}
	if named != "" {
		return readConfigFile(named, root)
	}
	for _, dir := range []string{".", e.configDir(), "/etc/recs"} {
		file, err := readConfigFile(filepath.Join(dir, "recs.yaml"), root)
		if !errors.Is(err, fs.ErrNotExist) {
			return file, err
		}
	}
	return configFile{values: viper.New()}, nil
}

func readConfigFile(path string, root *cobra.Command) (configFile, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return configFile{}, fmt.Errorf("%s: %w", path, err)
	}
	values, err := parseConfig(text, configKeys(root))
	if err != nil {
		return configFile{}, fmt.Errorf("%s: %w", path, err)
	}
	decoded, err := decodeSections(values)
	if err != nil {
		return configFile{}, fmt.Errorf("%s: %w", path, err)
	}
	return configFile{path: path, values: values, sections: decoded}, nil
}

// configKeys are the keys that the file may have: its sections, and each flag that some command lets it set.
func configKeys(root *cobra.Command) map[string]bool {
	keys := map[string]bool{"events": true, "pins": true}
	note := func(flag *pflag.Flag) {
		if !isOnceOnly(flag) {
			keys[flag.Name] = true
		}
	}
	for _, cmd := range commandTree(root) {
		cmd.Flags().VisitAll(note)
		cmd.PersistentFlags().VisitAll(note)
	}
	return keys
}

func parseConfig(text []byte, known map[string]bool) (*viper.Viper, error) {
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		return nil, err
	}
	values := viper.New()
	if len(document.Content) == 0 {
		return values, nil
	}
	keepScalarsAsText(&document)
	var top map[string]any
	if err := document.Decode(&top); err != nil {
		return nil, fmt.Errorf("it must hold keys and values, such as `url: https://localhost:9200`: %w", err)
	}
	for _, key := range slices.Sorted(maps.Keys(top)) {
		name := strings.ToLower(strings.ReplaceAll(key, "_", "-"))
		if !known[name] {
			return nil, fmt.Errorf("%q is not a setting; the keys are the names of flags, events, and pins", key)
		}
		values.Set(name, top[key])
	}
	return values, nil
}

// keepScalarsAsText stops YAML from reading the id 00417 as an octal number.
func keepScalarsAsText(node *yaml.Node) {
	if node.Kind == yaml.ScalarNode && node.Tag != "!!null" && node.Tag != "!!merge" {
		node.Tag = "!!str"
	}
	for _, child := range node.Content {
		keepScalarsAsText(child)
	}
}

func decodeSections(values *viper.Viper) (sections, error) {
	strict := func(config *mapstructure.DecoderConfig) {
		config.TagName = "json"
		config.ErrorUnused = true
	}
	var decoded sections
	eventsErr := values.UnmarshalKey("events", &decoded.events, strict)
	pinsErr := values.UnmarshalKey("pins", &decoded.pins, strict)
	if err := errors.Join(eventsErr, pinsErr); err != nil {
		return sections{}, err
	}
	if err := decoded.events.Check(); err != nil {
		return sections{}, err
	}
	return decoded, nil
}
