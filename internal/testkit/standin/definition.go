package standin

import (
	"cmp"
	"regexp"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

// definition has those keys of a transform, in the API specification, that the stand-in can honour.
type definition struct {
	ID          string `json:"id,omitzero"`
	Description string `json:"description,omitzero"`
	Meta        object `json:"_meta,omitzero"`
	Frequency   string `json:"frequency,omitzero"`
	Source      struct {
		Index []string       `json:"index"`
		Query jsontext.Value `json:"query,omitzero"`
	} `json:"source"`
	Dest struct {
		Index    string `json:"index"`
		Pipeline string `json:"pipeline,omitzero"`
	} `json:"dest"`
	Sync *struct {
		Time struct {
			Field string `json:"field"`
			Delay string `json:"delay,omitzero"`
		} `json:"time"`
	} `json:"sync,omitzero"`
	Pivot struct {
		GroupBy map[string]struct {
			Terms struct {
				Field string `json:"field"`
			} `json:"terms"`
		} `json:"group_by"`
		Aggregations aggregations `json:"aggregations"`
	} `json:"pivot"`
	Settings struct {
		PageSize       int   `json:"max_page_search_size,omitzero"`
		DeduceMappings *bool `json:"deduce_mappings,omitzero"`
	} `json:"settings"`
}

// aggregations holds each aggregation's body by its name, and then by its kind.
type aggregations map[string]map[string]jsontext.Value

func (a aggregations) uses(kind string) bool {
	for _, aggregation := range a {
		if aggregation[kind] != nil {
			return true
		}
	}
	return false
}

// These defaults and limits are Elasticsearch's.
const (
	defaultFrequency = "1m"
	defaultDelay     = "60s"
	defaultPageSize  = 500
	leastPageSize    = 10
	mostPageSize     = 65536
)

var validID = regexp.MustCompile(`^[a-z0-9]([a-z0-9_.-]{0,62}[a-z0-9])?$`)

// supportedKinds are the aggregations whose results the stand-in can write as Elasticsearch does.
var supportedKinds = []string{"avg", "sum", "min", "max", "value_count", "cardinality", "filter", "scripted_metric"}

func (d definition) isContinuous() bool {
	return d.Sync != nil
}

// frequency is 0 if it cannot be read, which validate refuses.
func (d definition) frequency() time.Duration {
	frequency, _ := time.ParseDuration(cmp.Or(d.Frequency, defaultFrequency))
	return frequency
}

// delay is for a continuous transform only.
func (d definition) delay() time.Duration {
	delay, _ := time.ParseDuration(cmp.Or(d.Sync.Time.Delay, defaultDelay))
	return delay
}

func (d definition) pageSize() int {
	return cmp.Or(d.Settings.PageSize, defaultPageSize)
}

// groupField is the field of the one group_by that a valid definition has.
func (d definition) groupField() string {
	for _, group := range d.Pivot.GroupBy {
		return group.Terms.Field
	}
	return ""
}

// validate makes the checks that need no cluster.
func (d definition) validate() error {
	switch {
	case !validID.MatchString(d.ID):
		return invalid("invalid id [%s]", d.ID)
	case d.frequency() < time.Second || d.frequency() > time.Hour:
		return invalid("invalid frequency [%s]", d.Frequency)
	case d.pageSize() < leastPageSize || d.pageSize() > mostPageSize:
		return invalid("invalid page size [%d]", d.pageSize())
	case len(d.Pivot.GroupBy) != 1:
		return invalid("the stand-in takes exactly one group_by")
	case slices.Contains(d.Source.Index, d.Dest.Index):
		return invalid("the destination [%s] is also a source", d.Dest.Index)
	}
	for _, aggregation := range d.Pivot.Aggregations {
		for kind := range aggregation {
			if !slices.Contains(supportedKinds, kind) {
				return invalid("Unsupported aggregation type [%s]", kind)
			}
		}
	}
	return nil
}
