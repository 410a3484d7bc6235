// Package hosted is for tests only. It imitates what hosted services refuse and hide, in front of a real node.
// It follows their documents, and lets through only what those allow. Neither service was ever run.
package hosted

import (
	"bytes"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// refusals notes the requests that a service turned away.
type refusals struct {
	mutex sync.Mutex
	noted []string
}

// Refused are the requests that were turned away so far, each with its answer.
func (f *refusals) Refused() []string {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return slices.Clone(f.noted)
}

func (f *refusals) refuse(w http.ResponseWriter, r *http.Request, status int, body string) {
	f.mutex.Lock()
	f.noted = append(f.noted, r.Method+" "+r.URL.Path+": "+body)
	f.mutex.Unlock()
	answer(w, status, body)
}

func answer(w http.ResponseWriter, status int, body string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, body)
}

// peekBody reads a request's body and leaves it to be read again.
func peekBody(r *http.Request) []byte {
	body, _ := io.ReadAll(r.Body)
	setBody(r, body)
	return body
}

func setBody(r *http.Request, body []byte) {
	r.Body = io.NopCloser(bytes.NewReader(body))
	r.ContentLength = int64(len(body))
}

func record(next http.Handler, r *http.Request) *httptest.ResponseRecorder {
	recorder := httptest.NewRecorder()
	next.ServeHTTP(recorder, r)
	return recorder
}

// operation is a request's method and path with "{}" for each name, such as "PUT /{}/_doc/{}".
func operation(r *http.Request) string {
	fixedWords := []string{"", "scroll", "pipeline", "policy", "user"}
	segments := strings.Split(r.URL.EscapedPath(), "/")
	for i, segment := range segments {
		if !strings.HasPrefix(segment, "_") && !slices.Contains(fixedWords, segment) {
			segments[i] = "{}"
		}
	}
	return r.Method + " " + strings.Join(segments, "/")
}

// settingsOf gives the index settings that a request writes, by their dotted names without "index.".
// It is nil for a request that cannot write any.
func settingsOf(r *http.Request) map[string]string {
	body := gjson.ParseBytes(peekBody(r))
	switch operation(r) {
	case "PUT /{}":
		return flatten("", body.Get("settings"))
	case "PUT /_index_template/{}":
		return flatten("", body.Get("template.settings"))
	case "PUT /{}/_settings":
		return flatten("", body)
	}
	return nil
}

func flatten(prefix string, object gjson.Result) map[string]string {
	flat := make(map[string]string)
	for name, value := range object.Map() {
		if value.IsObject() {
			maps.Copy(flat, flatten(prefix+name+".", value))
			continue
		}
		flat[strings.TrimPrefix(prefix+name, "index.")] = value.String()
	}
	return flat
}
