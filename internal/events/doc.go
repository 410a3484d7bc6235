// Package events is the group of packages that take in what shoppers do, and keep it true.
//
// A record comes from a file, a followed log (tail), the collector's queue or the archive. Whichever it is,
// package delivery has it made an event (normalize, event) and stores it. Package summary then keeps a
// document for each visit and each search, which reports count, and has closed days stored (rollup, audience).
//
// To read another format, add a file to normalize and a line to its list of formats. To read from another place,
// write a delivery.Source; for senders who wait for an answer, write a collector.Listener.
//
// The invariants:
//   - An event is acknowledged only once it is on disk in the archive, which is also the collector's queue.
//   - A document's id follows from its record, so delivering a record twice stores it once.
//   - Every record ends as stored, as left out by a rule, or in the hands of its source with a reason.
//   - A public event replaces no other, and what one visitor can make recs hold is bounded.
//   - Summaries depend on which events are stored, never on the order in which they arrived.
package events
