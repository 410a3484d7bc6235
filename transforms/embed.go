// Package transforms holds the two pivots: order lines to orders, and orders to lists.
package transforms

import "embed"

// Files are JSON with ${name} placeholders, which package install fills in, and their scripts.
//
//go:embed *.json *.painless
var Files embed.FS
