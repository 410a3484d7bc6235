// Command recs keeps "bought together" lists and search analytics in Elasticsearch or OpenSearch.
package main

import (
	"os"

	"recs/internal/cli"
)

func main() {
	os.Exit(cli.Main())
}
