package install

import (
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"recs/internal/cluster"
	"recs/internal/storage"
)

// revision rises with every change to an embedded definition, so that an older recs never downgrades one.
const revision = 4

// pipelineMark opens a pipeline's description, since OpenSearch's pipelines have no _meta.
const pipelineMark = "Managed by recs (format %d, revision %d)."

var ownMark = storage.Mark{ManagedBy: storage.Owner, Format: storage.Format, Revision: revision}

// values fill placeholders, by their names.
type values map[string]any

// A placeholder in quotes stands for a whole JSON value, and one without for a piece of text.
var placeholder = regexp.MustCompile(`"\$\{[a-z_.-]+\}"|\$\{[a-z_]+\}`)

// render fills a definition's placeholders in one pass, so that no value is read as a placeholder.
// The files are embedded and the values typed, so a failure is a bug.
func render(names storage.Names, files fs.FS, name string, given values) jsontext.Value {
	all := values{
		"prefix":      names.Prefix,
		"date_format": cluster.DateFormat,
		"mark":        ownMark,
		"description": fmt.Sprintf(pipelineMark, storage.Format, revision),
	}
	maps.Copy(all, given)
	fill := func(found string) string {
		key := strings.Trim(found, `"${}`)
		value := all[key]
		if strings.HasSuffix(key, ".painless") {
			value = string(must(fs.ReadFile(files, key)))
		}
		if !strings.HasPrefix(found, `"`) {
			return fmt.Sprint(value)
		}
		return string(must(json.Marshal(value, json.Deterministic(true))))
	}
	template := string(must(fs.ReadFile(files, name+".json")))
	return jsontext.Value(placeholder.ReplaceAllStringFunc(template, fill))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
