package report

import (
	"context"
	"fmt"

	"recs/internal/base/advice"
	"recs/internal/cluster"
	"recs/internal/storage"
)

var customerSearchesReport = Definition{
	Name: "customer-searches",
	About: fmt.Sprintf("Who searches most, and for what; with %s, that customer's queries",
		advice.AsFlag(advice.Set("where", "customer=ID"))),
	Key:            "customer",
	Counts:         "searches",
	Drill:          storage.EventCustomer,
	Takes:          limitOnly,
	columns:        customerColumns{},
	readsSummaries: true,
	answer:         ranked(rankCustomers),
}

const (
	// maxCustomers keeps the customers and their queries within the buckets that one search may have.
	maxCustomers       = 2000
	queriesPerCustomer = 3
)

type customerColumns struct {
	Clicks int64 `json:"clicks"`
	// Top is a customer's commonest queries.
	Top parts `json:"top,omitempty"`
}

func rankCustomers(ctx context.Context, q *query) (ranking, error) {
	if q.selection.Narrows(storage.EventCustomer) {
		q.keyRowsBy("query", storage.EventQuery)
		return q.rankSearches(ctx, everySearch, cluster.Top{Field: storage.SummaryText, Limit: q.request.Limit})
	}
	top := cluster.Top{Field: storage.EventCustomer, Limit: min(q.request.Limit, maxCustomers)}
	leaders, err := q.rankSearches(ctx, everySearch, top)
	if err != nil {
		return ranking{}, err
	}
	if len(leaders.rows) == 0 || q.onlyKeys != nil {
		return leaders, nil
	}
	// The queries are asked for apart, since nesting them under every customer would cost ten times as much.
	rows, err := customersWithQueries(ctx, q, keysOf(leaders.rows))
	if err != nil {
		return ranking{}, err
	}
	return ranking{rows: rows, total: leaders.total, values: leaders.values}, nil
}

func customersWithQueries(ctx context.Context, q *query, customers []string) ([]Row, error) {
	buckets, _, err := q.topOfSearches(ctx, cluster.Terms(storage.EventCustomer, customers), cluster.Top{
		Field:   storage.EventCustomer,
		Limit:   len(customers),
		Include: customers,
		Within:  &cluster.Top{Field: storage.SummaryText, Limit: queriesPerCustomer},
	})
	if err != nil {
		return nil, err
	}
	rows := make([]Row, len(buckets))
	for i, customer := range buckets {
		columns := customerColumns{Clicks: clicksIn(customer)}
		for _, text := range customer.Within {
			columns.Top = append(columns.Top, Part{Key: text.Key, Name: text.Key, Count: text.Count})
		}
		rows[i] = Row{Key: customer.Key, Count: customer.Count, Columns: columns}
	}
	return rows, nil
}
