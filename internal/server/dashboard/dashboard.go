// Package dashboard holds the dashboard's files, the declaration of its panels, and the storefront's script.
package dashboard

import "embed"

// Files are served as they are, with no build step.
//
//go:embed *.html script static
var Files embed.FS
