// Package ops is the group of packages with which an operator tries recs, watches it and keeps it up to date.
//
// Package status says what a shop has and what is wrong, and doctor whether recs can work on a cluster at all.
// Package roles says what each command needs on a secured cluster.
// Package upgrade migrates what an older build stored. The demo, the tests and the benchmarks run on a node of their
// own (localnode), with a generated shop (sample).
//
// The invariants:
//   - These packages use the features, and no feature uses them.
//   - Reading a status changes nothing, and trouble with one index is reported, not waited out.
//   - The doctor's self-test runs under a scratch prefix, which it removes.
//   - A migration can be killed at any point and run again.
//   - The local node listens only on loopback.
//   - Equal sample shops write equal files.
package ops
