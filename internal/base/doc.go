// Package base is the group of small packages that every other group may use.
//
// They word errors for any front door (advice), number repeated texts (intern), tell hashes apart (hashset),
// wait in a way that can be cancelled (pause), read and compare spans of time (period), read on a second
// core (ahead), and read and write JSON on the paths that handle millions of records (rawjson).
//
// The invariants:
//   - They know nothing of shops, and import nothing of recs outside this group.
//   - They use neither the network nor a shop's files, so their tests need no cluster.
package base
