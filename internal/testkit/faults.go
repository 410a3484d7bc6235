package testkit

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// Fault sees each request on its way to next.
type Fault func(w http.ResponseWriter, r *http.Request, next http.Handler)

// Down drops every connection.
func Down(http.ResponseWriter, *http.Request, http.Handler) {
	panic(http.ErrAbortHandler)
}

// Flaky fails a third of the requests, some of them after the cluster has acted,
// and a third of the bulk items of the rest.
func Flaky(seed uint64) Fault {
	var mutex sync.Mutex
	random := rand.New(rand.NewPCG(seed, 0))
	roll := func(sides int) int {
		mutex.Lock()
		defer mutex.Unlock()
		return random.IntN(sides)
	}
	failSomeItems := FailItems(func(string) (int, string) {
		if roll(3) == 0 {
			return http.StatusTooManyRequests, "es_rejected_execution_exception"
		}
		return 0, ""
	})
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		switch roll(9) {
		case 0:
			w.WriteHeader(http.StatusTooManyRequests)
		case 1:
			w.WriteHeader(http.StatusServiceUnavailable)
		case 2:
			next.ServeHTTP(httptest.NewRecorder(), r)
			Down(w, r, next)
		default:
			failSomeItems(w, r, next)
		}
	}
}

// FailItemsWith keeps from the cluster each bulk item that holds a text, and answers it with a status and a kind
// of error.
func FailItemsWith(text string, status int, kind string) Fault {
	return FailItems(func(item string) (int, string) {
		if strings.Contains(item, text) {
			return status, kind
		}
		return 0, ""
	})
}

// FailItems keeps from the cluster each bulk item for whose lines failure gives a status other than 0.
func FailItems(failure func(item string) (status int, kind string)) Fault {
	const failedItem = `{"index":{"status":%d,"error":{"type":%q,"reason":"injected"}}}`
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if !strings.HasSuffix(r.URL.Path, "/_bulk") {
			next.ServeHTTP(w, r)
			return
		}
		// A client that dies in the midst of its request leaves a shorter body, whose whole items still count.
		body, _ := io.ReadAll(r.Body)
		items := bulkItems(string(body))

		answers := make([]string, len(items))
		var passed strings.Builder
		var passedPlaces []int
		for place, item := range items {
			status, kind := failure(item)
			if status != 0 {
				answers[place] = fmt.Sprintf(failedItem, status, kind)
				continue
			}
			passed.WriteString(item)
			passedPlaces = append(passedPlaces, place)
		}

		reply := sendInstead(r, passed.String(), next)
		for i, answer := range gjson.Get(reply.Body.String(), "items").Array() {
			answers[passedPlaces[i]] = answer.Raw
		}
		w.WriteHeader(reply.Code)
		fmt.Fprintf(w, `{"errors":true,"items":[%s]}`, strings.Join(answers, ","))
	}
}

// bulkItems splits a bulk body. An item is an action's line and, unless that is a delete, a document's line.
func bulkItems(body string) []string {
	var items []string
	var item string
	for line := range strings.Lines(body) {
		isComplete := item != "" || strings.HasPrefix(line, `{"delete"`)
		item += line
		if isComplete {
			items = append(items, item)
			item = ""
		}
	}
	return items
}

// sendInstead passes a request on with another body, unless that is empty.
func sendInstead(r *http.Request, body string, next http.Handler) *httptest.ResponseRecorder {
	reply := httptest.NewRecorder()
	if body == "" {
		return reply
	}
	r.ContentLength = int64(len(body))
	r.Body = io.NopCloser(strings.NewReader(body))
	next.ServeHTTP(reply, r)
	return reply
}
