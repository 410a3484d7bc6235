package importer

import (
	"recs/internal/base/advice"
	"recs/internal/events/normalize"
	"recs/internal/files/input"
	"recs/internal/storage"
)

// Options configure an import.
type Options struct {
	input.Options
	// Kind is empty to infer each file's.
	Kind string
	// Source keeps the order numbers of two storefronts apart.
	Source string
	// Keep names further columns to store.
	Keep []string
	// Replace says that the files hold whole orders, or the whole catalogue.
	Replace    bool
	RejectsDir string
	Events     normalize.Config
	Layout     storage.Layout
	// OnFile is told of each file as its reading begins.
	OnFile func(*input.File)
	// Spelling names options in the reasons for rejects and in warnings. If it is nil they are named as in a shell.
	Spelling advice.Spelling
}

// The options that errors and warnings refer to.
var (
	replaceOption = advice.Named("replace")
	dryRunOption  = advice.Named("dry-run")
)

const keepOption = "keep"
