package facet

import "fmt"

// Flatten lists nested values after their parent, with the path of their keys and names.
func Flatten(values []Value) (flat []Value) {
	for _, value := range values {
		flat = append(flat, value)
		for _, inner := range Flatten(value.Within) {
			inner.Key, inner.Name = value.Key+" / "+inner.Key, value.Name+" / "+inner.Name
			flat = append(flat, inner)
		}
	}
	return flat
}

// Grid is the facets of the given fields as text: a header, then rows.
func (r Result) Grid(fields []string) [][]string {
	grid := [][]string{{"field", "key", "name", "count", "low", "high", "sampled"}}
	for _, field := range fields {
		for _, v := range Flatten(r.Facets[field]) {
			grid = append(grid, []string{field, v.Key, v.Name, fmt.Sprint(v.Count), fmt.Sprint(v.Low), fmt.Sprint(v.High), fmt.Sprint(r.Sampled)})
		}
	}
	return grid
}
