package report

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"recs/internal/analytics/scope"
	"recs/internal/base/advice"
	"recs/internal/cluster"
	"recs/internal/lists/catalog"
	"recs/internal/storage"
)

// answerSalesBy ranks products, categories or sellers by their revenue.
func answerSalesBy(ctx context.Context, q *query) (Result, error) {
	field := scope.Field(q.request.By)
	q.keyRowsBy(q.request.By, field)
	if err := q.chooseComparison(noInterval); err != nil {
		return Result{}, err
	}
	split, err := chooseSplit(ctx, q, field)
	if err != nil {
		return Result{}, err
	}
	lines, err := q.selectedLines(ctx)
	if err != nil {
		return Result{}, err
	}
	sums, err := sumTakings(ctx, q, lines, split)
	if err != nil {
		return Result{}, err
	}
	all := rankByRevenue(sums)
	keys := all[:min(len(all), q.request.Limit)]
	orders, err := countOrders(ctx, q, lines, split, keys)
	if err != nil {
		return Result{}, err
	}
	table := salesTable(q, keys, sums, orders)
	table.RowCount = q.countRows(ranking{values: cluster.ValueCount{Count: len(all)}})
	table.Note = noteOnCurrencies(keys, all)
	if err := addPreviousOrders(ctx, q, split, keys, table.Rows); err != nil {
		return Result{}, err
	}
	if err := q.addNames(ctx, table.Rows); err != nil {
		return Result{}, err
	}
	table.nameEmptyKeys()
	return Result{Table: table}, nil
}

// chooseSplit reads the catalogue only where it can matter.
func chooseSplit(ctx context.Context, q *query, field string) (lineSplit, error) {
	if field == storage.EventProduct && q.selection.Narrows(storage.EventProduct) {
		// Whoever asks about one product is shown its variants apart.
		return catalogue{}.byProduct(), nil
	}
	if field == storage.EventShop {
		withoutSeller, err := q.orderLines.Count(ctx, lacksSeller)
		if err != nil || withoutSeller == 0 {
			return catalogue{}.bySeller(), err
		}
	}
	products, err := q.names.Catalogue(ctx)
	if err != nil {
		return lineSplit{}, err
	}
	switch field {
	case storage.EventProduct:
		return catalogue(products).byProduct(), nil
	case storage.EventShop:
		return catalogue(products).bySeller(), nil
	}
	return catalogue(products).byAttribute(func(product catalog.Product) string { return product.Category }), nil
}

// includeVariants widens a condition on products to their variants, as a row for a product does.
func (q *query) includeVariants(ctx context.Context) error {
	for i, condition := range q.selection.Conditions {
		if condition.Field != storage.EventProduct {
			continue
		}
		products, err := q.names.Catalogue(ctx)
		if err != nil {
			return err
		}
		variants := catalogue(products).idsWhere(func(product catalog.Product) bool {
			return product.Parent != "" && slices.Contains(condition.Values, product.Parent)
		})
		q.selection.Conditions[i].Values = slices.Concat(condition.Values, variants)
	}
	return nil
}

// currenciesOf puts the one with most lines first.
func currenciesOf(sums map[saleKey]takings) []string {
	lines := make(tally)
	for key, sum := range sums {
		lines[key.currency] += sum.lines
	}
	var currencies []string
	for _, currency := range lines.leading(len(lines)) {
		currencies = append(currencies, currency.Key)
	}
	return currencies
}

// rankByRevenue ranks one currency after another, since their amounts cannot be compared.
func rankByRevenue(sums map[saleKey]takings) []saleKey {
	type candidate struct {
		key            saleKey
		currencyPlace  int
		revenue, units float64
	}
	currencies := currenciesOf(sums)
	var candidates []candidate
	for key, sum := range sums {
		candidates = append(candidates, candidate{
			key:           key,
			currencyPlace: slices.Index(currencies, key.currency),
			revenue:       roundToThousandths(sum.revenue),
			units:         roundToThousandths(sum.units),
		})
	}
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(
			cmp.Compare(a.currencyPlace, b.currencyPlace),
			cmp.Compare(b.revenue, a.revenue),
			cmp.Compare(b.units, a.units),
			cmp.Compare(a.key.key, b.key.key),
		)
	})
	keys := make([]saleKey, len(candidates))
	for i, ranked := range candidates {
		keys[i] = ranked.key
	}
	return keys
}

// noteOnCurrencies says so if the limit hides a whole currency.
func noteOnCurrencies(shown, all []saleKey) string {
	hidden := make(map[string]bool)
	for _, key := range all {
		hidden[cmp.Or(key.currency, unnamed)] = true
	}
	for _, key := range shown {
		delete(hidden, cmp.Or(key.currency, unnamed))
	}
	if len(hidden) == 0 {
		return ""
	}
	return fmt.Sprintf("Sales in %s are not shown; raise the limit, or give %s.",
		eitherOf(slices.Sorted(maps.Keys(hidden))), advice.AsFlag(advice.Set("where", "currency=CODE")))
}

// addPreviousOrders, if the request compares, gives each row the orders of the key at its place.
func addPreviousOrders(ctx context.Context, q *query, split lineSplit, keys []saleKey, rows []Row) error {
	if q.comparison == nil {
		return nil
	}
	lines, err := q.earlier().selectedLines(ctx)
	if err != nil {
		return err
	}
	orders, err := countOrders(ctx, q, lines, split, keys)
	if err != nil {
		return err
	}
	for i := range rows {
		rows[i].Previous = new(orders[i])
	}
	return nil
}
