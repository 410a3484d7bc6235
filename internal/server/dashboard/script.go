package dashboard

import (
	"bytes"
	"io/fs"
)

// scriptSources share one scope, and run in this order.
var scriptSources = []string{"store.js", "queue.js", "track.js", "lists.js", "render.js", "start.js"}

// Script is recs.js: its sources within one function, so that a shop's page sees none of their names.
func Script() ([]byte, error) {
	script := bytes.NewBufferString("(() => {\n\"use strict\";\n")
	for _, name := range scriptSources {
		source, err := fs.ReadFile(Files, "script/"+name)
		if err != nil {
			return nil, err
		}
		script.WriteByte('\n')
		script.Write(source)
	}
	script.WriteString("})();\n")
	return script.Bytes(), nil
}
