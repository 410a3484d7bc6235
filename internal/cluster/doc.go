// Package cluster is the only code that speaks HTTP to Elasticsearch or OpenSearch, and holds every difference
// between the two. It knows nothing of shops.
//
// The invariants:
//   - A failure that may pass is retried here, for as long as the client's patience lasts.
//   - A reply that lacks a shard, a page or an item is an error, so a short answer never passes for a whole one.
//   - No error and no log line repeats a credential.
package cluster
