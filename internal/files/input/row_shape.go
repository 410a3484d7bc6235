package input

import (
	"strings"

	"github.com/tidwall/gjson"

	"recs/internal/base/rawjson"
)

// rowShape tells a row of a JSON table from a wrapper of rows, by the required roles that each fills.
type rowShape struct {
	vocabulary Vocabulary
	// named is the columns that the operator gave.
	named    map[string]string
	exports  []Export
	required []Role
	// idRole is the first required role, which says what a row is about.
	idRole string
	// rolesOfKey spares normalizing the keys of every record.
	rolesOfKey map[string][]string
}

func newRowShape(vocabulary Vocabulary, options Options) *rowShape {
	shape := &rowShape{
		vocabulary: vocabulary,
		named:      options.Columns,
		exports:    options.Exports,
		rolesOfKey: make(map[string][]string),
	}
	for _, role := range vocabulary.Roles {
		if role.Required {
			shape.required = append(shape.required, role)
		}
	}
	if len(shape.required) > 0 {
		shape.idRole = shape.required[0].Name
	}
	return shape
}

// isRecord is an IsRecord. An object that opens with the array is a wrapper unless it is plainly a row.
// Any other is a row unless its array plainly holds rows.
func (s *rowShape) isRecord(object, key string) bool {
	parsed := gjson.Parse(object)
	arrayLeads := firstKey(parsed) == key
	if !arrayLeads && s.vocabulary.LineItems && NamesLineItems(key) {
		return true
	}
	if len(s.required) == 0 {
		return !arrayLeads
	}
	ownKeys := filledKeys(parsed, "", MaxDepth)
	innerKeys := filledKeys(parsed.Get(key+".0"), "", MaxDepth)
	own := s.rolesOf(ownKeys)
	inner := s.rolesOf(innerKeys)
	if !arrayLeads {
		// A row whose columns are unknown must be refused and not unwrapped, so the array must plainly hold rows.
		holdsRows := inner[s.idRole] || s.vocabulary.LineItems && strings.EqualFold(key, "orders")
		return own[s.idRole] || !holdsRows
	}
	if NamesLineItems(key) && (own[s.idRole] || s.isExport(ownKeys, innerKeys)) {
		return true
	}
	// Beside an array of rows, a "code" or a "name" is the wrapper's own.
	return own[s.idRole] && !inner[s.idRole] || len(own) > 0 && len(inner) == 0
}

func firstKey(object gjson.Result) string {
	for key := range object.ForEach {
		return key.Str
	}
	return ""
}

// filledKeys are the names of the columns to which an object gives a value.
func filledKeys(object gjson.Result, prefix string, depth int) []string {
	if !object.IsObject() || depth == 0 {
		return nil
	}
	var keys []string
	for key, value := range object.ForEach {
		if len(keys) > MaxColumns {
			break
		}
		if value.IsObject() {
			keys = append(keys, filledKeys(value, prefix+key.Str+".", depth-1)...)
		} else if rawjson.Scalar(value) != "" {
			keys = append(keys, prefix+key.Str)
		}
	}
	return keys
}

// rolesOf is the required roles that columns of these names can fill.
func (s *rowShape) rolesOf(keys []string) map[string]bool {
	if len(s.rolesOfKey) > MaxColumns {
		clear(s.rolesOfKey)
	}
	filled := make(map[string]bool)
	for _, key := range keys {
		roles, known := s.rolesOfKey[key]
		if !known {
			roles = s.findRoles(key)
			s.rolesOfKey[strings.Clone(key)] = roles
		}
		for _, role := range roles {
			filled[role] = true
		}
	}
	return filled
}

func (s *rowShape) findRoles(key string) []string {
	name := nameOf(key)
	var roles []string
	for _, role := range s.required {
		fills := role.fits(name)
		if wanted, ok := s.named[role.Name]; ok {
			fills = isAmong(Normalize(key), wanted)
		}
		if fills {
			roles = append(roles, role.Name)
		}
	}
	return roles
}

// isExport reports whether an object and its line items have the signature of a well-known file.
func (s *rowShape) isExport(ownKeys, itemKeys []string) bool {
	var names []string
	for _, key := range ownKeys {
		names = append(names, Normalize(key))
	}
	for _, key := range itemKeys {
		names = append(names, Normalize(lineItemPrefix+key))
	}
	_, found := s.vocabulary.exportWith(names, s.exports)
	return s.vocabulary.LineItems && found
}
