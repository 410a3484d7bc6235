package customers

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/lists/basket"
	"recs/internal/lists/rank"
	"recs/internal/storage"
)

const (
	roomy = 1 << 20
	tiny  = 2
)

// fakeShop runs on the clock of a synctest bubble.
type fakeShop struct {
	mutex   sync.Mutex
	changes int64
	current shopState
	orders  []storage.Order
	views   []storage.StoredEvent
	failure error
	// searchesByID counts those for orders and for views, and viewReadings those for all customers' views.
	searchesByID, viewReadings int
}

func (s *fakeShop) change(change func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	change()
	s.changes++
}

func (s *fakeShop) buy(customer string, products ...string) {
	s.change(func() {
		totals := basket.Order{Time: time.Now().UnixMilli()}
		s.orders = append(s.orders, storage.Order{CustomerID: customer, Kept: products, Totals: totals})
		s.current.orders += "+"
	})
}

// view is searchable at once, although it was stamped a while ago.
func (s *fakeShop) view(customer, product string, delay time.Duration) {
	seen := storage.StoredEvent{Stamp: time.Now().Add(-delay).UnixMilli()}
	seen.CustomerID = customer
	seen.ProductID = product
	seen.Time = seen.Stamp
	s.change(func() { s.views = append(s.views, seen) })
}

func (s *fakeShop) erase(change func(*storage.Tombstones)) {
	s.change(func() {
		s.current.tombstones = new(storage.Tombstones)
		change(s.current.tombstones)
		if len(s.current.tombstones.Deletions) > 0 {
			s.current.erasures += "+"
		}
	})
}

func (s *fakeShop) version(context.Context) (storage.CustomersVersion, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	var version storage.CustomersVersion
	version.Tombstones.SeqNo = s.changes
	return version, s.failure
}

func (s *fakeShop) state(context.Context) (*shopState, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return new(s.current), s.failure
}

func (s *fakeShop) now(context.Context) (int64, error) {
	return time.Now().UnixMilli(), nil
}

func (s *fakeShop) eachOrder(_ context.Context, _ rank.Options, ids []string, visit func(*storage.Order)) error {
	time.Sleep(time.Millisecond)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if ids != nil {
		s.searchesByID++
	}
	if s.failure != nil {
		return s.failure
	}
	for _, order := range s.orders {
		if ids == nil || slices.Contains(ids, order.CustomerID) {
			visit(&order)
		}
	}
	return nil
}

func (s *fakeShop) eachView(_ context.Context, which viewSelection, visit func(*storage.StoredEvent) error) error {
	time.Sleep(time.Millisecond)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if which.customers == nil {
		s.viewReadings++
	} else {
		s.searchesByID++
	}
	if s.failure != nil {
		return s.failure
	}
	for _, seen := range s.views {
		isTheirs := which.customers == nil || slices.Contains(which.customers, seen.CustomerID)
		if !isTheirs || seen.Stamp < which.stampedFrom {
			continue
		}
		if err := visit(&seen); err != nil {
			return err
		}
	}
	return nil
}

func (s *fakeShop) counts() (searchesByID, viewReadings int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.searchesByID, s.viewReadings
}

// rig is a running cache of a shop in which ann has bought TEA and viewed MUG.
type rig struct {
	t     *testing.T
	shop  *fakeShop
	cache *Cache
}

func withRig(t *testing.T, bytes int, scenario func(rig)) {
	synctest.Test(t, func(t *testing.T) {
		shop := &fakeShop{current: shopState{tombstones: new(storage.Tombstones)}}
		shop.buy("ann", "TEA")
		shop.view("ann", "MUG", time.Hour)
		cache := newCache(shop, bytes)
		ctx, stop := context.WithCancel(t.Context())
		var running sync.WaitGroup
		defer running.Wait()
		defer stop()
		running.Go(func() { cache.Run(ctx) })
		scenario(rig{t: t, shop: shop, cache: cache})
	})
}

func inEitherSize(t *testing.T, scenario func(rig)) {
	t.Run("held in memory", func(t *testing.T) { withRig(t, roomy, scenario) })
	t.Run("asked for by id", func(t *testing.T) { withRig(t, tiny, scenario) })
}

// expect takes what a customer has bought, and then what they have viewed.
func (r rig) expect(id string, want ...string) {
	r.t.Helper()
	customer, err := r.cache.Customer(r.t.Context(), id)
	require.NoError(r.t, err)
	var known []string
	for _, purchase := range customer.Purchases {
		known = append(known, "bought "+purchase.ID)
	}
	for _, product := range customer.Viewed {
		known = append(known, "viewed "+product)
	}
	assert.Equal(r.t, want, known)
}

func (r rig) warm() {
	r.expect("ann", "bought TEA", "viewed MUG")
	time.Sleep(time.Second)
}

func TestNewOrdersAndViewsCountWithinASecond(t *testing.T) {
	inEitherSize(t, func(r rig) {
		r.warm()
		r.expect("bob")
		r.shop.buy("bob", "POT")
		r.shop.view("ann", "JUG", time.Second)
		time.Sleep(time.Second)
		r.expect(" bob ", "bought POT")
		r.expect("ann", "bought TEA", "viewed JUG", "viewed MUG")
	})
}

func TestAViewThatWasSlowToBeSearchableIsFound(t *testing.T) {
	withRig(t, roomy, func(r rig) {
		r.warm()
		r.shop.view("bob", "JUG", 40*time.Second)
		time.Sleep(sweepEvery + time.Second)
		r.expect("bob", "viewed JUG")
	})
}

func TestAWarmCacheSearchesForNobody(t *testing.T) {
	withRig(t, roomy, func(r rig) {
		r.warm()
		before, _ := r.shop.counts()
		r.expect("ann", "bought TEA", "viewed MUG")
		r.expect("stranger")
		after, _ := r.shop.counts()
		assert.Equal(r.t, before, after)
	})
}

func TestAnUnusedCacheRestsAndIsStillRight(t *testing.T) {
	withRig(t, roomy, func(r rig) {
		r.warm()
		time.Sleep(idleAfter)
		_, before := r.shop.counts()
		r.shop.buy("bob", "POT")
		r.shop.view("bob", "JUG", 0)
		time.Sleep(time.Minute)
		_, after := r.shop.counts()
		assert.Equal(r.t, before, after)
		r.expect("bob", "bought POT", "viewed JUG")
	})
}

func TestCustomersWhoDoNotFitShareSearches(t *testing.T) {
	withRig(t, tiny, func(r rig) {
		var asking sync.WaitGroup
		for range 100 {
			asking.Go(func() { r.expect("ann", "bought TEA", "viewed MUG") })
		}
		asking.Wait()
		searches, _ := r.shop.counts()
		assert.LessOrEqual(r.t, searches, 6)
	})
}

func TestAForgottenCustomerIsErasedWithinASecond(t *testing.T) {
	inEitherSize(t, func(r rig) {
		r.warm()
		r.shop.erase(func(tombstones *storage.Tombstones) { tombstones.Forget("ann", false) })
		time.Sleep(time.Second)
		r.expect("ann")

		// The cluster still has her documents, and reading them again must not bring her back.
		r.shop.buy("bob", "POT")
		time.Sleep(sweepEvery)
		orders, _ := r.cache.purchases.fromTable("ann", "")
		assert.Empty(r.t, orders)
		views, _ := r.cache.views.fromTable("ann")
		assert.Empty(r.t, views)
		_, isLoaded := r.cache.purchases.loaded.GetIfPresent("ann")
		assert.False(r.t, isLoaded)
	})
}

func TestDeletedViewsStopCounting(t *testing.T) {
	inEitherSize(t, func(r rig) {
		r.warm()
		r.shop.erase(func(tombstones *storage.Tombstones) { tombstones.Delete(storage.Deletion{At: time.Now()}) })
		time.Sleep(time.Second)
		r.expect("ann", "bought TEA")
	})
}

func TestAnOutageLeavesWhatIsHeld(t *testing.T) {
	fail := func(r rig) {
		r.warm()
		r.shop.change(func() { r.shop.failure = errors.New("the cluster is down") })
	}
	withRig(t, roomy, func(r rig) {
		fail(r)
		time.Sleep(time.Hour)
		r.expect("ann", "bought TEA", "viewed MUG")
	})
	withRig(t, tiny, func(r rig) {
		fail(r)
		r.expect("bob")
	})
}
