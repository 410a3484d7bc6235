package hosted

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
)

// What the domain is, and whom it knows: one role with temporary keys, and one user with a password.
const (
	Region       = "eu-west-1"
	AccessKey    = "ASIAIMITATEDKEY00000"
	SecretKey    = "imitated/secret+key"
	SessionToken = "imitated-session-token"
	Username     = "master"
	Password     = "imitated-password"

	zones = 3
	// maxRequestBytes is the limit of the smaller instances.
	maxRequestBytes = 10 << 20
)

// amazonPath matches what recs may want of Amazon's supported operations: all under an index's name, and a few more.
// The table names only the older templates; a note to it tells of _index_template.
var amazonPath = regexp.MustCompile(`^/($|[^_]|` +
	`(_bulk|_mget|_search|_nodes|_ingest/pipeline|_index_template|_plugins/_security|_resolve/index)(/|$))`)

const compatibleInfo = `{"version":{"number":"7.10.2"},"tagline":"The OpenSearch Project: https://opensearch.org/"}`

// Amazon is a domain of Amazon OpenSearch Service, over three zones with standby, in compatibility mode.
type Amazon struct {
	refusals
}

// Serve is a testkit.Fault.
func (a *Amazon) Serve(w http.ResponseWriter, r *http.Request, next http.Handler) {
	if denial := denialOf(r); denial != "" {
		a.refuse(w, r, http.StatusForbidden, denial)
		return
	}
	r.Header.Del("Authorization")
	fault := faultInReplicas(r)
	switch {
	case !amazonPath.MatchString(r.URL.Path):
		a.refuse(w, r, http.StatusUnauthorized, `{"Message":"Your request: '`+r.URL.Path+`' is not allowed."}`)
	case r.ContentLength > maxRequestBytes:
		a.refuse(w, r, http.StatusRequestEntityTooLarge, `{"Message":"Request size exceeded 10485760 bytes"}`)
	case len(r.TransferEncoding) > 0 && r.Method == http.MethodDelete:
		a.refuse(w, r, http.StatusBadRequest, `{"Message":"A DELETE with a body needs Content-Length"}`)
	case fault != "":
		a.refuse(w, r, http.StatusBadRequest, nodeError("illegal_argument_exception", fault))
	case r.URL.Path == "/":
		answer(w, http.StatusOK, compatibleInfo)
	default:
		next.ServeHTTP(w, r)
	}
}

// denialOf is the answer to a caller who is not let in, or empty.
func denialOf(r *http.Request) string {
	username, password, _ := r.BasicAuth()
	if username == Username && password == Password {
		return ""
	}
	if r.Header.Get("Authorization") == "" {
		return `{"Message":"User: anonymous is not authorized to perform: es:ESHttpGet"}`
	}
	if fault := faultInSignature(r); fault != "" {
		return fmt.Sprintf(`{"message":%q}`, fault)
	}
	return ""
}

// faultInReplicas is as cluster.routing.allocation.awareness.balance finds it, or empty.
func faultInReplicas(r *http.Request) string {
	settings := settingsOf(r)
	if settings == nil {
		return ""
	}
	what := "total copies needs"
	replicas := cmp.Or(settings["number_of_replicas"], strconv.Itoa(zones-1))
	if _, most, expands := strings.Cut(settings["auto_expand_replicas"], "-"); expands {
		what = "max cap on auto expand"
		replicas = most
	}
	count, err := strconv.Atoi(replicas)
	if err != nil || (count+1)%zones == 0 {
		return ""
	}
	const form = "Validation Failed: 1: expected %s to be a multiple of total awareness attributes [%d];"
	return fmt.Sprintf(form, what, zones)
}
