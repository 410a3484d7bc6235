package server

import (
	"cmp"
	"net/http"
	"path"
	"reflect"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"recs/internal/lists/recommend"
)

// parameter describes a query parameter of a raw handler.
type parameter struct {
	name, description string
	// schema is a value of its type.
	schema   any
	required bool
	// inPath says that it is no part of the query.
	inPath bool
}

func apiConfig(version string) huma.Config {
	format := huma.Format{Marshal: marshal, Unmarshal: unmarshal}
	schemas := huma.NewMapRegistry("#/components/schemas/", schemaName)
	schemas.RegisterTypeAlias(reflect.TypeFor[recommend.Fields](), reflect.TypeFor[map[string]any]())
	return huma.Config{
		OpenAPI: &huma.OpenAPI{
			OpenAPI: "3.1.0",
			Info: &huma.Info{
				Title:       "recs",
				Version:     version,
				Description: "Recommendations and search analytics for one shop.",
			},
			Components: &huma.Components{
				Schemas:         schemas,
				SecuritySchemes: securitySchemes,
			},
		},
		Formats:       map[string]huma.Format{jsonMediaType: format, "json": format},
		DefaultFormat: jsonMediaType,
	}
}

// schemaName puts its package before the name of a type of ours, since several packages have a Result.
func schemaName(t reflect.Type, hint string) string {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	name := huma.DefaultSchemaNamer(t, hint)
	owner := path.Base(t.PkgPath())
	isOurs := strings.HasPrefix(t.PkgPath(), "recs/")
	if !isOurs || strings.EqualFold(owner, name) {
		return name
	}
	return strings.ToUpper(owner[:1]) + owner[1:] + name
}

func (r *router) serveOpenAPI(w http.ResponseWriter, _ *http.Request) error {
	writeJSON(w, r.api.OpenAPI())
	return nil
}

// operation is a route in huma's terms. huma adds what follows from a handler's types.
func (r *router) operation(who access, about route) huma.Operation {
	status := cmp.Or(about.status, http.StatusOK)
	success := &huma.Response{Description: http.StatusText(status), Content: r.replyContent(about.replies)}
	operation := huma.Operation{
		Method:        about.method,
		Path:          about.path,
		OperationID:   about.id,
		Summary:       about.summary,
		Description:   about.description,
		DefaultStatus: status,
		RequestBody:   requestBody(about.bodyTypes),
		Responses:     map[string]*huma.Response{strconv.Itoa(status): success},
		Security:      securityOf(who),
		Metadata:      map[string]any{accessKey: who},
	}
	for _, described := range about.parameters {
		in := "query"
		if described.inPath {
			in = "path"
		}
		operation.Parameters = append(operation.Parameters, &huma.Param{
			Name:        described.name,
			In:          in,
			Description: described.description,
			Schema:      r.schemaOf(described.schema),
			Required:    described.required,
		})
	}
	return operation
}

func (r *router) replyContent(replies []any) map[string]*huma.MediaType {
	if len(replies) == 0 {
		return nil
	}
	if len(replies) == 1 {
		return map[string]*huma.MediaType{jsonMediaType: {Schema: r.schemaOf(replies[0])}}
	}
	var either huma.Schema
	for _, reply := range replies {
		either.OneOf = append(either.OneOf, r.schemaOf(reply))
	}
	return map[string]*huma.MediaType{jsonMediaType: {Schema: &either}}
}

func requestBody(mediaTypes []string) *huma.RequestBody {
	if len(mediaTypes) == 0 {
		return nil
	}
	content := make(map[string]*huma.MediaType)
	for _, mediaType := range mediaTypes {
		content[mediaType] = &huma.MediaType{}
	}
	return &huma.RequestBody{Required: true, Content: content}
}

func (r *router) problemResponse() *huma.Response {
	return &huma.Response{
		Description: "Error",
		Content:     map[string]*huma.MediaType{problemMediaType: {Schema: r.schemaOf(huma.ErrorModel{})}},
	}
}

func (r *router) schemaOf(value any) *huma.Schema {
	return r.api.OpenAPI().Components.Schemas.Schema(reflect.TypeOf(value), true, "")
}

// The names of the credentials in /openapi.json.
const (
	adminTokenScheme    = "adminToken"
	viewerTokenScheme   = "viewerToken"
	ingestKeyScheme     = "ingestKey"
	storefrontKeyScheme = "storefrontKey"
	signatureScheme     = "signature"
)

var securitySchemes = map[string]*huma.SecurityScheme{
	adminTokenScheme:    {Type: "http", Scheme: "bearer"},
	viewerTokenScheme:   {Type: "http", Scheme: "bearer"},
	ingestKeyScheme:     {Type: "http", Scheme: "bearer"},
	storefrontKeyScheme: {Type: "apiKey", In: "query", Name: "key"},
	signatureScheme: {
		Type:        "apiKey",
		In:          "query",
		Name:        "signature",
		Description: "Hex HMAC-SHA256 of the customer's id, a line feed, and expires.",
	},
}

// securityOf lists the credentials of which any one will do.
func securityOf(who access) []map[string][]string {
	var alternatives []map[string][]string
	for _, scheme := range levels[who].schemes {
		alternatives = append(alternatives, map[string][]string{scheme: {}})
	}
	return alternatives
}
