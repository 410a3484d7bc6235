package normalize

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"recs/internal/events/event"
)

// Further filters are dropped in the index; the archive keeps them.
const (
	maxFilters      = 50
	maxFiltersBytes = 4096
)

// readFilters takes [{"code","value"}], ["name=value"], or an object of values or of arrays of them.
func (p *Parsed) readFilters(filters gjson.Result) {
	for name, filter := range filters.ForEach {
		switch {
		case filters.IsObject():
			for _, value := range filter.Array() {
				p.addFilter(name.Str, text(value))
			}
		case filter.IsObject():
			p.addFilter(nameAndValue(filter))
		default:
			name, value, _ := strings.Cut(text(filter), "=")
			p.addFilter(name, value)
		}
	}
}

// nameAndValue takes the first field that is not "value" for the name.
func nameAndValue(filter gjson.Result) (name, value string) {
	for key, part := range filter.ForEach {
		if strings.EqualFold(key.Str, "value") {
			value = text(part)
		} else if name == "" {
			name = text(part)
		}
	}
	return name, value
}

func (p *Parsed) addFilter(name, value string) {
	if name == "" || len(p.Filters) == maxFilters {
		return
	}
	filter := cut(p.mask(strings.TrimSuffix(name+"="+value, "=")))
	bytes := len(filter)
	for _, known := range p.Filters {
		bytes += len(known)
	}
	if bytes <= maxFiltersBytes && !slices.Contains(p.Filters, filter) {
		p.Filters = append(p.Filters, filter)
	}
}

// readURL fills gaps from the named parameters only: the others may hold anything, addresses included.
func (p *Parsed) readURL(address string, names URLConfig) {
	if !strings.Contains(address, "?") {
		return
	}
	// A page that routes by its fragment has parameters there too.
	for piece := range strings.SplitSeq(address, "#") {
		_, parameters, _ := strings.Cut(piece, "?")
		for parameter := range strings.SplitSeq(parameters, "&") {
			name, value, _ := strings.Cut(parameter, "=")
			value = strings.TrimSpace(unescape(value))
			if value != "" {
				p.readParameter(unescape(name), value, names)
			}
		}
	}
}

func (p *Parsed) readParameter(name, value string, names URLConfig) {
	filterName, isFilter := strings.CutPrefix(name, "filter")
	switch {
	case slices.Contains(names.Query, name):
		p.Query = cmp.Or(p.Query, p.query(value))
	case slices.Contains(names.Page, name) && p.Page == event.Absent:
		p.Page = parseCount(value)
	case slices.Contains(names.Sort, name):
		p.Sort = cmp.Or(p.Sort, cut(value))
	case slices.Contains(names.Filters, name):
		p.addFilter(name, value)
	case isFilter && strings.IndexAny(filterName, "._[") == 0:
		p.addFilter(strings.Trim(filterName, "._[]"), value)
	}
}
