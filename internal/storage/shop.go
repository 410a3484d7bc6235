package storage

import (
	"time"

	"recs/internal/cluster"
)

// impatience is how long a caller that cannot wait out an outage retries.
const impatience = 500 * time.Millisecond

// Shop is one shop's repositories. Making one sends no request.
type Shop struct {
	Names Names

	OrderLines OrderLines
	Orders     Orders
	Events     Events
	Visits     Summaries
	Searches   Summaries

	Installation    Document[Installation]
	Tombstones      Document[Tombstones]
	Writers         Document[Writers]
	Collectors      Document[Collectors]
	Imports         Document[Imports]
	SummaryProgress Document[SummaryProgress]
	Leases          Leases

	client *cluster.Client
}

// NewShop is the shop under a prefix.
func NewShop(client *cluster.Client, prefix string) *Shop {
	names := Names{Prefix: prefix}
	state := stateIndex{client: client, name: names.State()}
	installation := newDocument[Installation](state, "installation")
	return &Shop{
		Names: names,

		OrderLines: OrderLines{index: index{client: client, name: names.OrderItems()}},
		Orders: Orders{
			index:        index{client: client, name: names.Orders()},
			transform:    names.BasketsTransform(),
			installation: installation,
		},
		Events:   Events{index: index{client: client, name: names.Events()}, names: names},
		Visits:   Summaries{index: index{client: client, name: names.Visits()}, kind: VisitKind},
		Searches: Summaries{index: index{client: client, name: names.Searches()}, kind: SearchKind},

		Installation:    installation,
		Tombstones:      newDocument[Tombstones](state, "forgotten"),
		Writers:         newDocument[Writers](state, "writers"),
		Collectors:      newDocument[Collectors](state, "collectors"),
		Imports:         newDocument[Imports](state, "imports"),
		SummaryProgress: newDocument[SummaryProgress](state, "summaries"),
		Leases:          Leases{state: state},

		client: client,
	}
}

// Impatient is the same shop, for callers that would rather fail than wait out an outage.
func (s *Shop) Impatient() *Shop {
	return NewShop(s.client.WithPatience(impatience), s.Names.Prefix)
}

// Cluster is the cluster's address, without credentials.
func (s *Shop) Cluster() string {
	return s.client.Name()
}
