// Package pipelines holds the ingest pipelines and the enrich policy.
package pipelines

import "embed"

// Files are JSON with ${name} placeholders, which package install fills in, and their scripts.
//
//go:embed *.json *.painless
var Files embed.FS
