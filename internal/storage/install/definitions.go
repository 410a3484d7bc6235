package install

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/zeebo/xxh3"

	"recs/internal/cluster"
	"recs/internal/lists/basket"
	"recs/internal/lists/kinds"
	"recs/internal/lists/rank"
	"recs/internal/storage"
	"recs/mappings"
	"recs/pipelines"
	"recs/transforms"
)

// The paths under which the cluster keeps each kind of definition.
const (
	templatePath  = "/_index_template/"
	pipelinePath  = "/_ingest/pipeline/"
	transformPath = "/_transform/"
	policyPath    = "/_enrich/policy/"
)

// templatePriority is odd enough not to tie with a shop's own templates, which the cluster would refuse.
const templatePriority = 517

// Requests are those that install everything in an empty Elasticsearch, in order.
func Requests(names storage.Names, layout storage.Layout, idField string) []cluster.Request {
	d := definitions{names: names}
	name, createPolicy := d.policy()
	requests := []cluster.Request{d.eventsTemplate(layout)}
	requests = append(requests, d.indices(layout)...)
	requests = append(requests, d.pivots()...)
	// The products' pipeline cannot be made until the policy was executed.
	return append(requests, createPolicy, put(createPolicy.Path+"/_execute", nil), d.productsPipeline(name, idField))
}

// definitions makes the requests that define one shop's resources.
type definitions struct {
	names storage.Names
	// serverless leaves out the settings that Serverless refuses.
	serverless bool
	// zones is 0 unless the cluster wants a copy of each index in each of them.
	zones int
}

func put(path string, body any) cluster.Request {
	return cluster.Request{Method: http.MethodPut, Path: path, Body: body}
}

// indexSettings are keyed by setting name, of which the cluster has hundreds.
type indexSettings map[string]any

func (d definitions) replicaSettings(layout storage.Layout) indexSettings {
	if layout.Replicas == nil {
		return indexSettings{"auto_expand_replicas": d.replicaRange()}
	}
	return indexSettings{"auto_expand_replicas": "false", "number_of_replicas": *layout.Replicas}
}

type indexDefinition struct {
	Settings indexSettings  `json:"settings"`
	Mappings jsontext.Value `json:"mappings"`
}

// indexFiles maps each fixed index to its file in mappings/.
func (d definitions) indexFiles() map[string]string {
	files := map[string]string{
		d.names.OrderItems():    "order-items",
		d.names.Orders():        "orders",
		d.names.Products():      "products",
		d.names.ListCredits():   "credits",
		d.names.Labels():        "names",
		d.names.UndatedEvents(): "events",
		d.names.Searches():      "summaries",
		d.names.Visits():        "summaries",
		d.names.Visitors():      "visitors",
		d.names.CustomerDays():  "customer-days",
		d.names.Rollups():       "rollups",
		d.names.State():         "state",
	}
	for _, kind := range kinds.Names() {
		files[d.names.ListsOf(kind)] = "lists"
	}
	return files
}

func (d definitions) index(file string, layout storage.Layout) indexDefinition {
	definition := indexDefinition{Settings: d.replicaSettings(layout)}
	definition.Settings["number_of_shards"] = cmp.Or(layout.Shards, 1)
	if err := json.Unmarshal(render(d.names, mappings.Files, file, nil), &definition); err != nil {
		panic(err)
	}
	if d.serverless {
		for _, name := range managedOnServerless {
			delete(definition.Settings, name)
		}
	}
	return definition
}

// laterMappings are those of a definition that an existing index can take. No field can become indexed later, so
// format 1's orders stay without an index of customers, and its events of products. They are only slower to search.
func (d definitions) laterMappings(name string, definition indexDefinition) jsontext.Value {
	var newlyIndexed string
	switch {
	case name == d.names.Orders():
		newlyIndexed = storage.OrderCustomer
	case strings.HasPrefix(name, d.names.EventsOf("")):
		newlyIndexed = storage.EventProduct
	default:
		return definition.Mappings
	}
	later := membersOf(definition.Mappings)
	fields := membersOf(later["properties"])
	delete(fields, newlyIndexed)
	later["properties"] = must(json.Marshal(fields))
	return must(json.Marshal(later))
}

func membersOf(object jsontext.Value) map[string]jsontext.Value {
	var members map[string]jsontext.Value
	if err := json.Unmarshal(object, &members); err != nil {
		panic(err)
	}
	return members
}

// indices are the fixed ones, and the default pipeline of the order lines.
func (d definitions) indices(layout storage.Layout) []cluster.Request {
	files := d.indexFiles()
	var requests []cluster.Request
	for _, name := range slices.Sorted(maps.Keys(files)) {
		requests = append(requests, put("/"+name, d.index(files[name], layout)))
	}
	return append(requests, d.pipeline(d.names.OrderItems(), "order-items", nil))
}

func (d definitions) templateName() string {
	return d.names.Named("events")
}

type indexTemplate struct {
	Patterns []string        `json:"index_patterns"`
	Priority int             `json:"priority"`
	Meta     storage.Mark    `json:"_meta"`
	Template indexDefinition `json:"template"`
}

func (d definitions) eventsTemplate(layout storage.Layout) cluster.Request {
	definition := d.index("events", layout)
	if layout.Lifecycle != "" {
		definition.Settings["lifecycle.name"] = layout.Lifecycle
	}
	return put(templatePath+d.templateName(), indexTemplate{
		Patterns: []string{d.names.Events()},
		Priority: templatePriority,
		Meta:     ownMark,
		Template: definition,
	})
}

func (d definitions) pipeline(name, file string, given values) cluster.Request {
	return put(pipelinePath+name, render(d.names, pipelines.Files, file, given))
}

// ordersPipeline writes the first pivot's output, counting each variant as its parent.
// It labels each order with generation, which tells those that a full regrouping did not reach.
func (d definitions) ordersPipeline(parents map[string]string, generation string) cluster.Request {
	given := values{"parents": parents, "max_basket": basket.MaxProducts, "generation": generation}
	return d.pipeline(d.names.Orders(), "orders", given)
}

// productsPipeline adds lists to products, matching them on idField, or on _id if that is empty.
func (d definitions) productsPipeline(policy, idField string) cluster.Request {
	if policy == "" {
		return d.pipeline(d.names.Products(), "products-without-enrich", nil)
	}
	given := values{"policy": policy, "id_field": cmp.Or(idField, "_id")}
	dot := strings.LastIndexByte(idField, '.')
	if dot < 0 {
		return d.pipeline(d.names.Products(), "products", given)
	}
	// A processor reaches into an array of variants only by position. They all have the same list.
	given["first_id_field"] = idField[:dot] + ".0" + idField[dot:]
	return d.pipeline(d.names.Products(), "products-with-variants", given)
}

// pivots are the two transforms and what they write through.
func (d definitions) pivots() []cluster.Request {
	const defaultPage = 500
	withPairs := cluster.Range(storage.OrderSize, cluster.Bounds{From: 2})
	return []cluster.Request{
		d.stagingIndex(),
		d.ordersPipeline(nil, ""),
		d.pipeline(d.names.Staging(), "staging", nil),
		put(transformPath+d.names.BasketsTransform(), render(d.names, transforms.Files, "baskets", nil)),
		d.listsPivot(ListsPivot{Orders: withPairs, Depth: rank.ListLength, Page: defaultPage}),
	}
}

func (d definitions) listsPivot(pivot ListsPivot) cluster.Request {
	// One more is kept because a product is its own partner.
	given := values{
		"orders":       pivot.Orders,
		"keep":         pivot.Depth + 1,
		"page":         pivot.Page,
		"scales":       rank.Scales{},
		"whole_basket": rank.WholeBasket,
	}
	if pivot.Scales != nil {
		given["scales"] = pivot.Scales
	}
	return put(transformPath+d.names.ListsTransform(), render(d.names, transforms.Files, "lists", given))
}

// stagingIndex has no replicas: each sync fills it anew.
func (d definitions) stagingIndex() cluster.Request {
	return put("/"+d.names.Staging(), d.index("lists", storage.Layout{Replicas: new(0)}))
}

// policy is immutable and has no place for a mark, so its name ends in its definition's hash.
func (d definitions) policy() (name string, request cluster.Request) {
	body := render(d.names, pipelines.Files, "policy", nil)
	name = d.names.Named(fmt.Sprintf("recommendations-%08x", uint32(xxh3.Hash(body))))
	return name, put(policyPath+name, body)
}

func (d definitions) isPolicyName(name string) bool {
	pattern := `^` + regexp.QuoteMeta(d.names.Prefix) + `-recommendations-[0-9a-f]{8}$`
	return regexp.MustCompile(pattern).MatchString(name)
}
