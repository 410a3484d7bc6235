package cli

import (
	"github.com/spf13/pflag"

	"recs/internal/storage"
)

// addLayoutFlags is for the commands that may create indices.
func addLayoutFlags(flags *pflag.FlagSet, layout *storage.Layout) {
	shards := &countValue{least: 1, store: func(count int) { layout.Shards = count }}
	flags.Var(shards, "shards", "the shards of each new index (default 1)")

	replicas := &countValue{least: 0, store: func(count int) { layout.Replicas = &count }}
	flags.Var(replicas, "replicas", "the replicas of each index (default 1 where there is a second node)")
}
