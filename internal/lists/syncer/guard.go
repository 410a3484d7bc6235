package syncer

import (
	"cmp"
	"fmt"
	"time"

	"recs/internal/base/advice"
	"recs/internal/base/period"
	"recs/internal/lists/assortment"
	"recs/internal/lists/rank"
)

// freeRemovals is the number of lists that a sync may remove, whatever share of all lists they are.
const freeRemovals = 20

// checkRemoval refuses to remove most lists, which is more often a mistake than a wish.
func checkRemoval(gone, published int) error {
	if gone <= freeRemovals || 2*gone <= published {
		return nil
	}
	return fmt.Errorf("this sync would remove %d of %d lists, so it has changed none; check the settings, "+
		"the catalogue and recent deletes, then run %s with the same settings if that is meant",
		gone, published, advice.Run("sync", advice.Named("force")))
}

// checkCatalogMatches refuses a complete catalogue that has none of the products that were ordered.
// Its ids are then not the orders', and every list would be empty.
func checkCatalogMatches(in inputs) error {
	ordered, example := in.products.Unmatched()
	switch {
	case ordered == 0:
		return nil
	case in.products.Coverage == assortment.WholeImport:
		return advice.Errorf("none of the %d products in the orders is in the catalogue, which was imported as the "+
			"whole of it; the orders have ids such as %q, so import it again and name the column "+
			"that holds them with %s", ordered, example, advice.Set("column", "product=NAME"))
	}
	return advice.Errorf("none of the %d products in the orders was found in %s by %s; "+
		"the orders have ids such as %q, so name the field that holds them with %s",
		ordered, in.catalog.Target(), cmp.Or(in.choices.Settings.Products.IDField, "_id"), example,
		advice.Named("products-id-field"))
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
	return fmt.Errorf("the %s that is kept in the cluster is %s, which is under a day (m is minutes, and mo is "+
		"months); replace it with %s, 365d or another length, or with 0 for none",
		name, length.Round(time.Millisecond), advice.Run("sync", advice.Set(name, "12mo")))
}
