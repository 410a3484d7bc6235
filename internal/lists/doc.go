// Package lists is the group of packages that turn orders into the lists that a shop shows.
//
// A sync (syncer) sets credit notes against their sales (returns), groups lines into baskets (basket), ranks each
// product's partners (rank) by what the shop's own orders have taught (learn, model), and publishes them.
// What may be shown follows from the catalogue (catalog, charge,
// assortment), the settings and the merchandiser's rules. Package recommend makes each list that anyone sees,
// for a request (listcache), for a file (offline) and for product documents alike.
//
// The invariants:
//   - Counting and ranking are pure, and do not depend on the order of their input.
//   - Both engines give the same lists, and everything after the engine is written once.
//   - A list holds only what a shopper can buy: no charge, and nothing hidden, sold out or gone.
//   - The checkpoint only ever says what is true, so a sync can be killed at any point.
package lists
