// Package platform knows the exports of shop platforms. Each platform is a
// small file in known/, and an operator can write another in the same form.
package platform

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"regexp"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"recs/internal/files/input"
)

// The kinds of export, which are the names of the vocabularies that they are for.
const (
	Orders   = "orders"
	Products = "products"
)

//go:embed known/*.yaml
var knownFiles embed.FS

// Known are the exports of the platforms that recs comes with.
var Known = sync.OnceValue(func() []input.Export {
	// The files are part of the program, and a test reads each.
	paths, _ := fs.Glob(knownFiles, "known/*.yaml")
	var all []input.Export
	for _, path := range paths {
		text, _ := knownFiles.ReadFile(path)
		exports, _ := Parse(text)
		all = append(all, exports...)
	}
	return all
})

// description is a platform's file.
type description struct {
	Name     string   `yaml:"name"`
	Orders   []export `yaml:"orders"`
	Products []export `yaml:"products"`
}

type export struct {
	Signature  []string                     `yaml:"signature"`
	Columns    map[string]names             `yaml:"columns"`
	Patterns   map[string]string            `yaml:"patterns"`
	Values     map[string]map[string]string `yaml:"values"`
	MonthFirst bool                         `yaml:"month_first"`
	OrderRows  bool                         `yaml:"order_rows"`
}

// names are written as one name, or as a list.
type names []string

// UnmarshalYAML implements yaml.Unmarshaler.
func (n *names) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*n = names{node.Value}
		return nil
	}
	return node.Decode((*[]string)(n))
}

// Parse reads a platform's file.
func Parse(text []byte) ([]input.Export, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	var platform description
	if err := decoder.Decode(&platform); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if platform.Name == "" || len(platform.Orders)+len(platform.Products) == 0 {
		return nil, errors.New("a platform needs a name, and an export under orders or products")
	}
	orders, err := compileAll(platform.Name, Orders, platform.Orders)
	if err != nil {
		return nil, err
	}
	products, err := compileAll(platform.Name, Products, platform.Products)
	if err != nil {
		return nil, err
	}
	return append(orders, products...), nil
}

func compileAll(platform, kind string, exports []export) ([]input.Export, error) {
	var compiled []input.Export
	for i, e := range exports {
		roles, err := e.recipes()
		if err != nil {
			return nil, fmt.Errorf("export %d under %s: %w", i+1, kind, err)
		}
		compiled = append(compiled, input.Export{
			Platform:   platform,
			Kind:       kind,
			Signature:  e.Signature,
			Roles:      roles,
			MonthFirst: e.MonthFirst,
			OrderRows:  e.OrderRows,
		})
	}
	return compiled, nil
}

func (e export) recipes() (map[string]input.Recipe, error) {
	if len(e.Signature) == 0 {
		return nil, errors.New("it needs a signature: some columns by which its files are known")
	}
	recipes := make(map[string]input.Recipe)
	for role, columns := range e.Columns {
		recipes[role] = input.Recipe{Columns: columns}
	}
	for role, text := range e.Patterns {
		recipe := recipes[role]
		pattern, err := regexp.Compile(text)
		if err != nil || pattern.NumSubexp() == 0 || len(recipe.Columns) == 0 {
			return nil, fmt.Errorf("the pattern of %s must be a regular expression with a group, for a column", role)
		}
		recipe.Pattern = pattern
		recipes[role] = recipe
	}
	for role, values := range e.Values {
		recipe := recipes[role]
		if len(recipe.Columns) == 0 {
			return nil, fmt.Errorf("%s has values, but no column", role)
		}
		recipe.Values = make(map[string]string)
		for value, meaning := range values {
			recipe.Values[strings.ToLower(value)] = meaning
		}
		recipes[role] = recipe
	}
	return recipes, nil
}
