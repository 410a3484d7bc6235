// Package storage is all that recs keeps in a cluster for one shop. Each kind of document has one file
// here, with its type, the names of its fields, its encoding and its repository. Package migrate brings
// what an older recs stored up to date.
//
// The invariants:
//   - The cluster is the only store. Whatever else is kept is a queue, an archive or a disposable cache.
//   - Every name begins with the shop's prefix.
//   - A state document is changed only by compare-and-swap, or by the holder of a lease.
//   - No clock of one machine is compared with that of another to decide who may write.
//   - Derived documents hold the totals of their sources, so that an audit finds any that are stale.
package storage
