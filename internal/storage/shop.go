package storage

import (
	"context"
	"time"

	"recs/internal/cluster"
	"recs/internal/lists/rules"
	"recs/internal/lists/settings"
)

// impatience is how long a caller that cannot wait out an outage retries.
const impatience = 500 * time.Millisecond

// Shop is one shop's repositories. Making one sends no request.
type Shop struct {
	Names Names

	OrderLines OrderLines
	Orders     Orders
	Products   Products
	Events     Events
	Visits     Summaries
	Searches   Summaries
	Visitors   Summaries

	CustomerDays CustomerDays
	Rollups      Rollups

	Installation    Document[Installation]
	Tombstones      Document[Tombstones]
	Writers         Document[Writers]
	Collectors      Document[Collectors]
	Imports         Document[Imports]
	SummaryProgress Document[SummaryProgress]
	Settings        Settings
	Rules           Document[rules.Book]
	Checkpoint      Document[Checkpoint]
	HoldoutShares   Document[HoldoutShares]
	SelfTest        Document[SelfTest]
	Assortment      Assortments
	Leases          Leases

	ListCredits    ListCredits
	CreditProgress Document[CreditProgress]

	client       *cluster.Client
	catalogReads *sharedReads
}

// NewShop is the shop under a prefix.
func NewShop(client *cluster.Client, prefix string) *Shop {
	names := Names{Prefix: prefix}
	state := stateIndex{client: client, name: names.State()}
	installation := newDocument[Installation](state, "installation")
	tombstones := newDocument[Tombstones](state, "forgotten")
	return &Shop{
		Names: names,

		OrderLines: OrderLines{index: index{client: client, name: names.OrderItems()}},
		Orders: Orders{
			index:        index{client: client, name: names.Orders()},
			transform:    names.BasketsTransform(),
			installation: installation,
		},
		Products: Products{index: index{client: client, name: names.Products()}},
		Events:   Events{index: index{client: client, name: names.Events()}, names: names},
		Visits:   Summaries{index: index{client: client, name: names.Visits()}, kind: VisitKind},
		Searches: Summaries{index: index{client: client, name: names.Searches()}, kind: SearchKind},
		Visitors: Summaries{index: index{client: client, name: names.Visitors()}, kind: VisitorKind},

		CustomerDays: CustomerDays{index: index{client: client, name: names.CustomerDays()}},
		Rollups:      Rollups{index: index{client: client, name: names.Rollups()}},

		Installation:    installation,
		Tombstones:      tombstones,
		Writers:         newDocument[Writers](state, "writers"),
		Collectors:      newDocument[Collectors](state, "collectors"),
		Imports:         newDocument[Imports](state, "imports"),
		SummaryProgress: newDocument[SummaryProgress](state, "summaries"),
		Settings:        Settings{document: newDocument[settings.Settings](state, "settings"), tombstones: tombstones},
		Rules:           newDocument[rules.Book](state, "rules"),
		Checkpoint:      newDocument[Checkpoint](state, "sync"),
		HoldoutShares:   newDocument[HoldoutShares](state, "holdout"),
		SelfTest:        newDocument[SelfTest](state, "self-test"),
		Assortment:      Assortments{state: state, head: newDocument[assortmentHead](state, "assortment")},
		Leases:          Leases{state: state},

		ListCredits:    ListCredits{index: index{client: client, name: names.ListCredits()}},
		CreditProgress: newDocument[CreditProgress](state, "credits"),

		client:       client,
		catalogReads: new(sharedReads),
	}
}

// Impatient is the same shop, for callers that would rather fail than wait out an outage.
func (s *Shop) Impatient() *Shop {
	return NewShop(s.client.WithPatience(impatience), s.Names.Prefix)
}

// Client is for installing the shop, and for what queries indices that have no repository.
func (s *Shop) Client() *cluster.Client {
	return s.client
}

// Cluster is the cluster's address, without credentials.
func (s *Shop) Cluster() string {
	return s.client.Name()
}

// StateDocument is one that only an older format has, for the migration that reads it.
func StateDocument[T any](s *Shop, id string) Document[T] {
	return newDocument[T](stateIndex{client: s.client, name: s.Names.State()}, id)
}

// ListsVersion changes with the checkpoint, the settings and the rules,
// and so whenever readers of lists must look again.
type ListsVersion struct {
	Checkpoint, Settings, Rules cluster.Version
}

// ListsVersion takes one request.
func (s *Shop) ListsVersion(ctx context.Context) (ListsVersion, error) {
	hits, err := s.client.Get(ctx,
		s.Checkpoint.withoutSource(), s.Settings.document.withoutSource(), s.Rules.withoutSource())
	if err != nil {
		return ListsVersion{}, err
	}
	return ListsVersion{Checkpoint: hits[0].Version(), Settings: hits[1].Version(), Rules: hits[2].Version()}, nil
}
