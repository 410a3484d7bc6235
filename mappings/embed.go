// Package mappings holds the settings and mappings of every index that recs makes.
package mappings

import "embed"

// Files are JSON with ${name} placeholders, which package install fills in.
//
//go:embed *.json
var Files embed.FS
