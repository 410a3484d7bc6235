// Package holdout chooses the visitors who are shown no lists, so that the others can be compared with them.
package holdout

import "github.com/zeebo/xxh3"

// Percent is the share of visitors who are held out, from 0 to Everyone.
type Percent int

// Everyone is the greatest share.
const Everyone Percent = 100

// seed must never change, or an upgrade would move visitors between the groups.
var seed = xxh3.HashString("holdout")

// Holds depends on nothing but the visitor's id, and a greater share holds all whom a smaller one does.
// A visitor with no id is never held out.
func (p Percent) Holds(visitor string) bool {
	if visitor == "" {
		return false
	}
	return Percent(xxh3.HashStringSeed(visitor, seed)%uint64(Everyone)) < p
}
