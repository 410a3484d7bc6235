package productfile

import (
	"cmp"
	"strings"

	"recs/internal/files/input"
)

// keyPrefix marks a parent that is given by its key, as in id:10.
const keyPrefix = "id:"

// relations is what a catalogue's rows say of each other. A parent may stand after its variants.
type relations struct {
	// availability is each id's, from all its rows.
	availability map[string]availability
	idByKey      map[string]string
	// owners has, for an id or a key in some product's list of variants, that product's id.
	owners map[string]string
}

// readRelations reads the whole file, unless its rows cannot bear on each other.
func (r *Reader) readRelations() (*relations, error) {
	found := &relations{
		availability: make(map[string]availability),
		idByKey:      make(map[string]string),
		owners:       make(map[string]string),
	}
	parentsMatter := r.at.parent != input.NoColumn && (r.signs.mayWithdraw() || r.at.key != input.NoColumn)
	if !parentsMatter && !r.isExport && r.at.variants == input.NoColumn {
		return found, nil
	}
	err := r.eachItem(func(it *item) error {
		if it.row.Err == nil && it.product.ID != "" {
			r.addRelations(found, it)
		}
		return nil
	})
	return found, err
}

func (r *Reader) addRelations(found *relations, it *item) {
	id := strings.Clone(it.product.ID)
	if r.isExport {
		found.availability[id] = found.availability[id].or(it.availability)
	} else {
		found.availability[id] = it.availability
	}
	if key := it.row.Optional(r.at.key); key != "" {
		found.idByKey[strings.Clone(key)] = id
	}
	if r.listsVariants(r.at.product) {
		return
	}
	for _, variant := range r.variantsOf(it.row) {
		found.owners[variant] = id
	}
}

// relate settles an item's parent and its availability.
func (r *Reader) relate(it *item) {
	product := &it.product
	available := it.availability
	if r.isExport {
		available = r.relations.availability[product.ID]
	}
	owner := cmp.Or(r.relations.owners[product.ID], r.relations.owners[it.row.Optional(r.at.key)])
	if owner != "" {
		// A variant needs no page of its own, since it is bought from its product's.
		available.visible = unsaid
		available = available.under(r.relations.availability[owner])
	}
	if r.listsVariants(r.at.parent) {
		product.Parent = owner
	} else {
		product.Parent = r.parentID(product.Parent, product.ID)
	}
	if product.Parent != "" {
		available = available.under(r.relations.availability[product.Parent])
	}
	product.HasAvailability = available.isSaid()
	product.Available = available.allowsSale()
}

// parentID gives, for a parent that is named by its key, the id under which its own row is stored.
func (r *Reader) parentID(parent, variant string) string {
	if parent == "0" {
		return ""
	}
	key, isMarked := strings.CutPrefix(parent, keyPrefix)
	isKey := r.parentsAreKeys || isMarked && !strings.HasPrefix(variant, keyPrefix)
	if !isKey {
		return parent
	}
	return cmp.Or(r.relations.idByKey[key], key)
}
