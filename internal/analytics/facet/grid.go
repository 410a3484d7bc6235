package facet

import "strconv"

// Flatten lists nested values after their parent, with the path of their keys and names.
func Flatten(values []Value) []Value {
	var flat []Value
	for _, value := range values {
		flat = append(flat, value)
		for _, inner := range Flatten(value.Within) {
			inner.Key = value.Key + " / " + inner.Key
			inner.Name = value.Name + " / " + inner.Name
			flat = append(flat, inner)
		}
	}
	return flat
}

// Grid is the facets of the given fields as text: a header, then rows.
func (r Result) Grid(fields []string) [][]string {
	grid := [][]string{{"field", "key", "name", "count", "low", "high", "sampled"}}
	for _, field := range fields {
		for _, value := range Flatten(r.Facets[field]) {
			grid = append(grid, []string{
				field,
				value.Key,
				value.Name,
				strconv.FormatInt(value.Count, 10),
				strconv.FormatInt(value.Low, 10),
				strconv.FormatInt(value.High, 10),
				strconv.FormatBool(r.Sampled),
			})
		}
	}
	return grid
}
