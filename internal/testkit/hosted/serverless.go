package hosted

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
)

// APIKey is the only credential that Serverless takes.
const APIKey = "c2VydmVybGVzczprZXk="

// leastRefresh is also the default.
const leastRefresh = 5 * time.Second

// serverlessOperations are those that recs sends and that Elastic's specification marks as public on Serverless,
// each with the parameters that were checked there. Check a new one against "@availability serverless" first.
var serverlessOperations = map[string]string{
	"GET /":                                "",
	"GET /{}":                              "ignore_unavailable expand_wildcards",
	"PUT /{}":                              "",
	"DELETE /{}":                           "",
	"GET /{}/_settings/{}":                 "",
	"PUT /{}/_settings":                    "",
	"PUT /{}/_mapping":                     "",
	"POST /{}/_refresh":                    "",
	"POST /{}/_field_caps":                 "fields",
	"PUT /{}/_doc/{}":                      "op_type if_seq_no if_primary_term pipeline",
	"POST /_bulk":                          "filter_path pipeline",
	"POST /{}/_bulk":                       "filter_path pipeline",
	"POST /_mget":                          "",
	"POST /{}/_search":                     "allow_partial_search_results filter_path scroll",
	"POST /_search/scroll":                 "scroll",
	"DELETE /_search/scroll":               "",
	"POST /{}/_delete_by_query":            "conflicts max_docs scroll_size",
	"POST /{}/_update_by_query":            "conflicts",
	"GET /_index_template/{}":              "",
	"PUT /_index_template/{}":              "",
	"DELETE /_index_template/{}":           "",
	"GET /_ingest/pipeline":                "",
	"GET /_ingest/pipeline/{}":             "",
	"PUT /_ingest/pipeline/{}":             "",
	"DELETE /_ingest/pipeline/{}":          "",
	"GET /_enrich/policy":                  "",
	"PUT /_enrich/policy/{}":               "",
	"DELETE /_enrich/policy/{}":            "",
	"PUT /_enrich/policy/{}/_execute":      "wait_for_completion",
	"GET /_transform/{}":                   "",
	"PUT /_transform/{}":                   "",
	"POST /_transform/{}/_stop":            "force wait_for_completion",
	"POST /_security/user/_has_privileges": "",
}

// publicSetting matches the index settings that a project may write. It is shown no others, not even the uuid.
var publicSetting = regexp.MustCompile(`^(codec|default_pipeline|final_pipeline|hidden|mode|refresh_interval|` +
	`query\.default_field|(sort|analysis|similarity)\..+|blocks\.(read_only|read|write|metadata)|` +
	`mapping\.(coerce|ignore_above|ignore_malformed|source\.mode|total_fields\.limit))$`)

// absentAggregation matches those that Serverless lacks, or that the specification promises only elsewhere.
var absentAggregation = regexp.MustCompile(`"(scripted_metric|random_sampler)"\s*:`)

// Serverless is an Elastic Cloud Serverless project. The node behind it must offer enrich.
type Serverless struct {
	refusals
}

// Serve is a testkit.Fault.
func (s *Serverless) Serve(w http.ResponseWriter, r *http.Request, next http.Handler) {
	if r.Header.Get("Authorization") != "APIKey "+APIKey {
		s.refuse(w, r, http.StatusUnauthorized, nodeError("security_exception", "unable to authenticate"))
		return
	}
	r.Header.Del("Authorization")
	parameters, available := serverlessOperations[operation(r)]
	if !available {
		s.refuse(w, r, http.StatusGone, nodeError("api_not_available_exception", "not available in serverless mode"))
		return
	}
	if fault := faultOnServerless(r, strings.Fields(parameters)); fault != "" {
		s.refuse(w, r, http.StatusBadRequest, nodeError("illegal_argument_exception", fault))
		return
	}
	switch operation(r) {
	case "GET /":
		answer(w, http.StatusOK, `{"version":{"number":"8.11.0","build_flavor":"serverless"}}`)
	case "GET /{}", "GET /{}/_settings/{}":
		hideSettings(w, r, next)
	case "PUT /{}", "PUT /_index_template/{}":
		slowRefresh(r)
		next.ServeHTTP(w, r)
	default:
		next.ServeHTTP(w, r)
	}
}

func nodeError(kind, reason string) string {
	return fmt.Sprintf(`{"error":{"type":%q,"reason":%q}}`, kind, reason)
}

// faultOnServerless is what is wrong with a request to an API that is available, or empty.
func faultOnServerless(r *http.Request, parameters []string) string {
	for name := range r.URL.Query() {
		if !slices.Contains(parameters, name) {
			return "the parameter [" + name + "] is not available in serverless mode"
		}
	}
	if found := absentAggregation.Find(peekBody(r)); found != nil {
		return "the aggregation " + string(found) + " is not available in serverless mode"
	}
	settings := settingsOf(r)
	private := slices.DeleteFunc(slices.Sorted(maps.Keys(settings)), publicSetting.MatchString)
	if len(private) > 0 {
		return fmt.Sprintf("the settings %v are not available in serverless mode", private)
	}
	refresh, err := time.ParseDuration(settings["refresh_interval"])
	if err == nil && refresh < leastRefresh {
		return "the refresh interval must be -1, or at least 5s"
	}
	return ""
}

type object = map[string]any

// slowRefresh gives a new index, or a template, the default refresh interval of Serverless.
func slowRefresh(r *http.Request) {
	var body object
	if settingsOf(r)["refresh_interval"] != "" || json.Unmarshal(peekBody(r), &body) != nil {
		return
	}
	definition := body
	if template, ok := body["template"].(object); ok {
		definition = template
	}
	settings := object{"refresh_interval": leastRefresh.String()}
	given, _ := definition["settings"].(object)
	maps.Copy(settings, given)
	definition["settings"] = settings
	changed, _ := json.Marshal(body)
	setBody(r, changed)
}

func hideSettings(w http.ResponseWriter, r *http.Request, next http.Handler) {
	reply := record(next, r)
	var indices map[string]object
	if reply.Code != http.StatusOK || json.Unmarshal(reply.Body.Bytes(), &indices) != nil {
		answer(w, reply.Code, reply.Body.String())
		return
	}
	for _, index := range indices {
		settings, _ := index["settings"].(object)
		all, _ := settings["index"].(object)
		keepPublic("", all)
	}
	shown, _ := json.Marshal(indices)
	answer(w, http.StatusOK, string(shown))
}

func keepPublic(prefix string, settings object) {
	for name, value := range settings {
		group, isGroup := value.(object)
		keepPublic(prefix+name+".", group)
		if isGroup && len(group) == 0 || !isGroup && !publicSetting.MatchString(prefix+name) {
			delete(settings, name)
		}
	}
}
