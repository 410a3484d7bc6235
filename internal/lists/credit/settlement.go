package credit

import (
	"context"
	"maps"
	"slices"
	"strings"

	"recs/internal/cluster"
	"recs/internal/lists/basket"
	"recs/internal/lists/returns"
	"recs/internal/storage"
)

// settlement works out some customers' credits, and writes those that differ from the stored ones.
type settlement struct {
	lines     storage.OrderLines
	customers scope
}

func (s settlement) run(ctx context.Context) (storage.Crediting, error) {
	if s.customers.isEmpty() {
		return storage.Crediting{}, nil
	}
	ledger, stored, err := s.readNotes(ctx)
	if err != nil {
		return storage.Crediting{}, err
	}
	err = s.readSales(ctx, ledger)
	if err != nil {
		return storage.Crediting{}, err
	}
	versions, err := s.nextVersions(ctx, differences(ledger.Credits(), stored))
	if err != nil {
		return storage.Crediting{}, err
	}
	return s.lines.Credit(ctx, versions)
}

func (s settlement) each(ctx context.Context, query cluster.Query, visit func(*storage.StoredLine)) error {
	return s.lines.Each(ctx, cluster.All(query, storage.StampedLines()), visit)
}

func creditOn(line *storage.StoredLine) returns.Credit {
	return returns.Credit{Place: returns.Place{Order: line.Order, Product: line.Product}, Customer: line.Customer}
}

func cloned(credit returns.Credit) returns.Credit {
	place := returns.Place{Order: strings.Clone(credit.Order), Product: strings.Clone(credit.Product)}
	return returns.Credit{Place: place, Customer: strings.Clone(credit.Customer)}
}

// readNotes also reads the credits that are stored.
func (s settlement) readNotes(ctx context.Context) (*returns.Ledger, map[returns.Credit]float64, error) {
	ledger := returns.NewLedger()
	stored := make(map[returns.Credit]float64)
	involved := cluster.Any(storage.MayBeCreditNotes(), cluster.Exists(storage.LineCredited))
	err := s.each(ctx, s.customers.narrow(involved), func(line *storage.StoredLine) {
		if returns.MayBeCreditNote(&line.Line) {
			ledger.AddNote(&line.Line)
		}
		if line.Credited != 0 && !returns.IsCreditFinal(&line.Line) {
			stored[cloned(creditOn(line))] += line.Credited
		}
	})
	return ledger, stored, err
}

// readSales gives the ledger all other lines that it needs.
func (s settlement) readSales(ctx context.Context, ledger *returns.Ledger) error {
	add := func(line *storage.StoredLine) { ledger.AddLine(&line.Line) }
	voids := cluster.Term(storage.LineOrderCancelled, true)
	notNegative := cluster.Not(cluster.Range(storage.LineQuantity, cluster.Bounds{Below: 0}))
	if err := s.eachOfOrders(ctx, ledger.NoteOrders(), cluster.Any(notNegative, voids), add); err != nil {
		return err
	}
	ledger.DropOrdinaryReturns()
	for _, query := range salesQueries(ledger.Returned()) {
		if err := s.each(ctx, query, add); err != nil {
			return err
		}
	}
	return s.eachOfOrders(ctx, ledger.SaleOrders(), voids, add)
}

func (s settlement) eachOfOrders(
	ctx context.Context, orders []string, query cluster.Query, visit func(*storage.StoredLine),
) error {
	for some := range cluster.TermChunks(orders) {
		if err := s.each(ctx, cluster.All(cluster.Terms(storage.LineOrder, some), query), visit); err != nil {
			return err
		}
	}
	return nil
}

// salesQueries match at least each customer's lines of the products that they returned. Neither field is
// indexed, so each query passes over all lines; but the more customers share one, the more it matches in vain.
func salesQueries(returned map[string][]string) []cluster.Query {
	const usualQueries = 4
	const mostTerms = 5000
	customers := slices.Sorted(maps.Keys(returned))
	share := len(customers)/usualQueries + 1
	var queries []cluster.Query
	var some []string
	products := make(map[string]bool)
	for i, customer := range customers {
		some = append(some, customer)
		for _, product := range returned[customer] {
			products[product] = true
		}
		if len(some) < share && len(some)+len(products) < mostTerms && i+1 < len(customers) {
			continue
		}
		ofProducts := cluster.AnyOf(storage.LineProduct, slices.Sorted(maps.Keys(products)))
		queries = append(queries, cluster.All(cluster.AnyOf(storage.LineCustomer, some), ofProducts))
		some = nil
		clear(products)
	}
	return queries
}

// differences has the wanted quantity of each credit that is stored with another.
func differences(wanted, stored map[returns.Credit]float64) map[returns.Credit]float64 {
	differing := make(map[returns.Credit]float64)
	for credit, quantity := range wanted {
		if basket.Units(quantity) != basket.Units(stored[credit]) {
			differing[credit] = quantity
		}
	}
	for credit := range stored {
		if _, isWanted := wanted[credit]; !isWanted {
			differing[credit] = 0
		}
	}
	return differing
}

// nextVersions puts each credit on one of the lines of its sale, and takes it off any other.
func (s settlement) nextVersions(ctx context.Context, unwritten map[returns.Credit]float64) ([]storage.LineCredit, error) {
	var versions []storage.LineCredit
	visit := func(line *storage.StoredLine) {
		credit := creditOn(line)
		quantity, differs := unwritten[credit]
		if !differs {
			return
		}
		if !line.IsSale() {
			quantity = 0
		}
		if quantity != line.Credited {
			versions = append(versions, line.WithCredit(quantity))
		}
		if quantity != 0 {
			unwritten[cloned(credit)] = 0
		}
	}
	for _, query := range placeQueries(unwritten) {
		if err := s.each(ctx, query, visit); err != nil {
			return nil, err
		}
	}
	return versions, nil
}

// placeQueries match, once each, at least the lines that some credits are on.
func placeQueries(credits map[returns.Credit]float64) []cluster.Query {
	const ordersEach = 500
	products := make(map[string][]string)
	for credit := range credits {
		products[credit.Order] = append(products[credit.Order], credit.Product)
	}
	var queries []cluster.Query
	for orders := range slices.Chunk(slices.Sorted(maps.Keys(products)), ordersEach) {
		var wanted []string
		for _, order := range orders {
			wanted = append(wanted, products[order]...)
		}
		slices.Sort(wanted)
		ofProducts := cluster.AnyOf(storage.LineProduct, slices.Compact(wanted))
		queries = append(queries, cluster.All(cluster.Terms(storage.LineOrder, orders), ofProducts))
	}
	return queries
}
