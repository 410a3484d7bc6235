package server

import (
	"io"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const (
	jsonMediaType    = "application/json"
	problemMediaType = "application/problem+json"
)

// These values of headers are shared between replies, which spares the busiest routes their allocation.
var (
	noSniff  = []string{"nosniff"}
	noStore  = []string{"no-store"}
	jsonType = []string{jsonMediaType}
)

func marshal(w io.Writer, value any) error {
	return json.MarshalWrite(w, value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
}

func unmarshal(data []byte, into any) error {
	return json.Unmarshal(data, into)
}

// writeJSON writes a success. A failure to write means that the caller has gone, so nobody is left to tell.
func writeJSON(w http.ResponseWriter, value any) {
	w.Header()["Content-Type"] = jsonType
	_ = marshal(w, value)
}
