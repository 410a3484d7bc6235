package input

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"recs/internal/base/rawjson"
)

// partition is a column that a warehouse has left out of its files, and put in a folder's name: status=cancelled.
type partition struct {
	column, value string
}

// partitions reads the folders that a file is directly within, but for those that name one of its own columns.
func (f *File) partitions(ownColumns []string) []partition {
	path, err := filepath.Abs(f.Name)
	// A pipe is in no folder.
	if err != nil || f.spooled != nil {
		return nil
	}
	var partitions []partition
	for folder := filepath.Dir(path); ; folder = filepath.Dir(folder) {
		column, value, found := strings.Cut(filepath.Base(folder), "=")
		if !found || column == "" {
			return partitions
		}
		column = unescapeFolder(column)
		if slices.ContainsFunc(ownColumns, func(own string) bool { return strings.EqualFold(own, column) }) {
			continue
		}
		if value == "__HIVE_DEFAULT_PARTITION__" || value == "NULL" {
			value = ""
		}
		partitions = append(partitions, partition{column: column, value: unescapeFolder(value)})
	}
}

func unescapeFolder(text string) string {
	if unescaped, err := url.PathUnescape(text); err == nil {
		return unescaped
	}
	return text
}

// withPartitions adds fields to the end of a JSON object, in place.
func withPartitions(object []byte, partitions []partition) []byte {
	for _, partition := range partitions {
		if partition.value == "" {
			continue
		}
		object = object[:len(object)-len("}")]
		if len(object) > len("{") {
			object = append(object, ',')
		}
		object = append(rawjson.AppendString(object, partition.column), ':')
		object = append(rawjson.AppendString(object, partition.value), '}')
	}
	return object
}
