package report

import (
	"context"

	"recs/internal/analytics/scope"
	"recs/internal/cluster"
	"recs/internal/storage"
)

// selectedLines matches the selected order lines, but for those of cancelled orders.
// It refuses a condition on a field that orders lack.
func (q *query) selectedLines(ctx context.Context) (cluster.Query, error) {
	filters := []cluster.Query{storage.During(q.selection.Period)}
	for _, condition := range q.selection.Conditions {
		filter, err := q.linesMeeting(ctx, condition)
		if err != nil {
			return cluster.Query{}, err
		}
		filters = append(filters, filter)
	}
	cancelled, err := q.cancelledOrders(ctx)
	if err != nil {
		return cluster.Query{}, err
	}
	filters = append(filters, cluster.Not(cluster.AnyOf(storage.LineOrder, cancelled)))
	return cluster.All(filters...), nil
}

// linesMeeting turns a condition on events into one on order lines.
func (q *query) linesMeeting(ctx context.Context, condition scope.Condition) (cluster.Query, error) {
	switch condition.Field {
	case storage.EventProduct:
		return cluster.AnyOf(storage.LineProduct, condition.Values), nil
	case storage.EventCustomer:
		return cluster.Terms(storage.LineCustomer, condition.Values), nil
	case storage.LineCurrency:
		return linesInCurrencies(condition.Values), nil
	case storage.EventCategory:
		return q.linesInCategories(ctx, condition.Values)
	case storage.EventShop:
		return q.linesOfShops(ctx, condition.Values)
	}
	return cluster.Query{}, scope.BadRequestf(
		"orders have no %s; sales can be narrowed by product, category, family, shop, customer or currency",
		condition.Field)
}

// linesInCurrencies takes an empty one for the lines that name none, as their row does.
func linesInCurrencies(currencies []string) cluster.Query {
	var alternatives []cluster.Query
	for _, currency := range currencies {
		alternatives = append(alternatives, inCurrency(currency))
	}
	return cluster.Any(alternatives...)
}

// linesInCategories goes through the catalogue, since a line has no category of its own.
func (q *query) linesInCategories(ctx context.Context, categories []string) (cluster.Query, error) {
	products, err := q.names.ProductsIn(ctx, categories)
	if err != nil {
		return cluster.Query{}, err
	}
	return cluster.AnyOf(storage.LineProduct, products), nil
}

// linesOfShops goes by a line's own seller, and by the catalogue only for a line that names none.
func (q *query) linesOfShops(ctx context.Context, shops []string) (cluster.Query, error) {
	products, err := q.names.ProductsSoldBy(ctx, shops)
	if err != nil {
		return cluster.Query{}, err
	}
	namesNoSeller := cluster.Not(cluster.Exists(storage.LineSeller))
	byCatalogue := cluster.All(namesNoSeller, cluster.AnyOf(storage.LineProduct, products))
	return cluster.Any(cluster.Terms(storage.LineSeller, shops), byCatalogue), nil
}

// cancelledOrders lists those of which any line says that the whole order is cancelled.
func (q *query) cancelledOrders(ctx context.Context) ([]string, error) {
	byOrder := cluster.Grouping{
		Query:  cluster.Term(storage.LineOrderCancelled, true),
		Fields: []cluster.Field{{Field: storage.LineOrder}},
	}
	var orders []string
	err := q.orderLines.Groups(ctx, byOrder, func(group cluster.Answer) {
		orders = append(orders, group.Key(storage.LineOrder))
	})
	return orders, err
}
