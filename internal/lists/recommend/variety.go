package recommend

import (
	"slices"

	"recs/internal/lists/rank"
)

// variety keeps the sizes of one product, and the products of one category, from crowding a list.
type variety struct {
	query *query
	// sizeGroups are those of the anchors and of the entries so far.
	sizeGroups []uint64
	// unwantedSizes are the size groups of what the customer has, and is not to be offered again.
	unwantedSizes []uint64
	// inCategory counts the entries so far, where the request has a cap.
	inCategory map[string]int
}

func (v *variety) reset(q *query) {
	v.query = q
	v.sizeGroups = v.sizeGroups[:0]
	v.inCategory = nil
	if q.request.MaxPerCategory > 0 {
		v.inCategory = make(map[string]int)
	}
	for _, a := range q.anchors {
		v.noteSize(a.id)
	}
	v.unwantedSizes = v.unwantedSizes[:0]
	for id := range q.unwanted {
		if group := q.offer.SizeGroup(id); group != 0 {
			v.unwantedSizes = append(v.unwantedSizes, group)
		}
	}
}

func (v *variety) noteSize(id string) {
	if group := v.query.offer.SizeGroup(id); group != 0 {
		v.sizeGroups = append(v.sizeGroups, group)
	}
}

// note counts an entry of the list.
func (v *variety) note(item *Item) {
	v.noteSize(item.ID)
	if v.inCategory == nil {
		return
	}
	if category := placeOf(v.query.offer, item.ID).category; category != "" {
		v.inCategory[category]++
	}
}

// allows reports whether a list has room for a candidate. It always has for a pin.
func (v *variety) allows(item *Item) bool {
	q := v.query
	if item.Source == Pinned {
		return true
	}
	if v.inCategory != nil && v.inCategory[placeOf(q.offer, item.ID).category] >= q.request.MaxPerCategory {
		return false
	}
	if len(v.sizeGroups)+len(v.unwantedSizes) == 0 || item.Source == BoughtTogether && q.keepsEveryPartner() {
		return true
	}
	group := q.offer.SizeGroup(item.ID)
	if item.Source != BoughtBefore && slices.Contains(v.unwantedSizes, group) {
		return false
	}
	return !slices.Contains(v.sizeGroups, group)
}

// keepsEveryPartner holds for a shop that has asked for plain counts.
func (r *Recommender) keepsEveryPartner() bool {
	return r.settings.Ranking == rank.ByCount
}

// ThinsSizes reports whether any product's partners may lose one to another size of it.
func (r *Recommender) ThinsSizes() bool {
	return r.offer.HasSizeGroups() && !r.keepsEveryPartner()
}

// RepeatsASize reports whether a product's list would lose some of these partners as sizes of it or of each other.
func (r *Recommender) RepeatsASize(product string, partners []rank.Entry) bool {
	if !r.ThinsSizes() {
		return false
	}
	seen := append(make([]uint64, 0, rank.ListLength+1), r.offer.SizeGroup(product))
	for _, partner := range partners {
		group := r.offer.SizeGroup(partner.ID)
		if group != 0 && slices.Contains(seen, group) {
			return true
		}
		seen = append(seen, group)
	}
	return false
}
