package erase

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/cluster"
	"recs/internal/lists/basket"
	"recs/internal/storage"
)

// shop notes the steps of an erasure. It is every part of one but the order lines.
type shop struct {
	tombstones storage.Tombstones
	unwritable []storage.PartitionIndex
	// holders are the partitions that have the customer's events.
	holders   map[string]bool
	customers []string
	leaseErr  error

	steps []string
}

func (s *shop) note(format string, values ...any) {
	s.steps = append(s.steps, fmt.Sprintf(format, values...))
}

func text(query cluster.Query) string {
	encoded, _ := json.Marshal(query)
	return string(encoded)
}

func (s *shop) Load(context.Context) (storage.Tombstones, error) { return s.tombstones, nil }

func (s *shop) Refresh(context.Context) error { return nil }

func (s *shop) Values(context.Context, string, cluster.Query) ([]string, error) {
	return s.customers, nil
}

func (s *shop) Unwritable(context.Context) ([]storage.PartitionIndex, error) {
	return s.unwritable, nil
}

func (s *shop) MayHold(_ context.Context, index storage.PartitionIndex, _ cluster.Query) (bool, error) {
	return s.holders[index.Name], nil
}

func (s *shop) Delete(_ context.Context, query cluster.Query) (int64, error) {
	s.note("delete events %s", text(query))
	return 3, nil
}

func (s *shop) Hold(ctx context.Context, lease storage.Lease, work func(context.Context) error) error {
	if s.leaseErr != nil {
		return s.leaseErr
	}
	s.note("hold %s", lease.Job)
	defer s.note("release")
	return work(ctx)
}

func (s *shop) AwaitTransform(context.Context) error {
	s.note("await the transform")
	return nil
}

func (s *shop) Anonymize(_ context.Context, query cluster.Query, customer string) error {
	s.note("give orders %s to %q", text(query), customer)
	return nil
}

type lines struct {
	shop      *shop
	customers []string
}

func (l lines) Refresh(context.Context) error { return nil }

func (l lines) Values(context.Context, string, cluster.Query) ([]string, error) {
	return l.customers, nil
}

func (l lines) Anonymize(_ context.Context, query cluster.Query, customer string) (int64, error) {
	l.shop.note("give lines %s to %q", text(query), customer)
	return 2, nil
}

func (s *shop) eraser(customersOfLines ...string) eraser {
	orderLines := lines{shop: s, customers: customersOfLines}
	return eraser{tombstones: s, events: s, summariser: s, lines: orderLines, orders: s, leases: s}
}

func theirs(ids ...string) string {
	return text(cluster.Terms(storage.EventCustomer, ids))
}

func TestLinesLoseTheirCustomerBeforeOrdersAndWhileNoSyncRuns(t *testing.T) {
	const address = "Ann@shop.example"
	for excluded, successor := range map[bool]string{false: "", true: basket.ExcludedCustomer} {
		s := &shop{tombstones: storage.Tombstones{Key: "k"}}
		s.tombstones.Forget(address, excluded)

		erased, err := s.eraser().customer(t.Context(), address)
		require.NoError(t, err)
		assert.Equal(t, Erased{Events: 3, OrderLines: 2}, erased)
		inEitherForm := theirs(address, s.tombstones.Key.Pseudonym(address))
		assert.Equal(t, []string{
			"delete events " + inEitherForm,
			"hold sync",
			fmt.Sprintf("give lines %s to %q", inEitherForm, successor),
			"await the transform",
			fmt.Sprintf("give orders %s to %q", inEitherForm, successor),
			"release",
		}, s.steps)
	}
}

func TestABlockedIndexIsUnreachedOnlyIfItMayHoldTheCustomer(t *testing.T) {
	s := &shop{
		unwritable: []storage.PartitionIndex{{Name: "march", Blocked: true}, {Name: "april", Blocked: true}},
		holders:    map[string]bool{"april": true},
	}
	erased, err := s.eraser().customer(t.Context(), "ann")
	require.NoError(t, err)
	assert.Contains(t, s.steps[0], text(storage.Outside(s.unwritable)))
	assert.Equal(t, []string{"the index april takes no writes; lift its block, and run this again"}, erased.Unreached)
}

func TestAnErasureFailsWhileASyncGoesOn(t *testing.T) {
	s := &shop{leaseErr: errors.New("busy")}
	erased, err := s.eraser().customer(t.Context(), "ann")
	require.ErrorIs(t, err, s.leaseErr)
	assert.Equal(t, Erased{Events: 3}, erased)
}

func TestStragglersAreTheForgottenAmongEventsAndLines(t *testing.T) {
	s := &shop{customers: []string{"ann", "bob"}}
	s.tombstones.Forget("ann", false)
	s.tombstones.Forget("cy", false)
	s.tombstones.Forget("gone", false)

	require.NoError(t, s.eraser("bob", "cy").stragglers(t.Context(), &s.tombstones))
	for customer, wantErased := range map[string]bool{"ann": true, "cy": true, "bob": false, "gone": false} {
		assert.Equal(t, wantErased, slices.Contains(s.steps, "delete events "+theirs(customer)), customer)
	}
}
