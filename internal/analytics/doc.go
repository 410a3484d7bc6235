// Package analytics is the group of packages that answer questions about events and sales.
//
// Every question begins with a scope: a period and some conditions, as people type them (scope). Package names
// turns the names in it into ids, and the ids in an answer back into names. Package report then gives exact
// figures and tables, and package facet the commonest values of any field, from a sample where that pays.
// Package lift has the statistics of the holdout.
//
// The invariants:
//   - Nothing here writes to the cluster.
//   - A report is exact. Only a facet or a lift estimates, and then it says so and gives an interval.
//   - One scope selects events, searches and visits alike, and one instant is "now" for a whole request.
//   - A report is declared once, in report.Definitions, from which the commands, the API and CSV take it.
//   - The arithmetic is pure, and is kept apart from the queries that feed it.
package analytics
