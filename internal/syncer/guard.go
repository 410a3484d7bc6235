package syncer

import (
	"fmt"
	"time"

	"recs/internal/period"
	"recs/internal/rank"
)

// freeRemovals is the number of lists that a sync may remove, whatever share of all lists they are.
const freeRemovals = 20

// checkRemoval refuses to remove most lists, which is more often a mistake than a wish.
func checkRemoval(gone, published int64) error {
	if gone <= freeRemovals || 2*gone <= published {
		return nil
	}
	return fmt.Errorf("this sync would remove %d of %d lists, so it has changed none; check the settings and "+
		"recent deletes, then run `recs sync --force` with the same settings if that is meant", gone, published)
}

// checkKeptLengths refuses the lengths under a day that an older recs kept. Readers of the settings accept them.
func checkKeptLengths(options rank.Options) error {
	if err := checkKeptLength("window", options.WindowDays); err != nil {
		return err
	}
	if options.Ranking != rank.ByWeight {
		return nil
	}
	return checkKeptLength("half-life", options.HalfLifeDays)
}

func checkKeptLength(name string, days float64) error {
	length := time.Duration(days * float64(period.Day))
	if !period.UnderADay(length) {
		return nil
	}
	return fmt.Errorf("the %[1]s that is kept in the cluster is %[2]s, which is under a day (m is minutes, and mo is "+
		"months); replace it with `recs sync --%[1]s 12mo`, 365d or another length, or with 0 for none",
		name, length.Round(time.Millisecond))
}
