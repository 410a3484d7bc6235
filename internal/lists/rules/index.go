package rules

// Index answers quickly what some rules say. The zero value has none.
type Index struct {
	// pins and blocks are by the product whose list they are for.
	pins   map[string][]Placed
	blocks map[string]map[string]bool
	hidden map[string]bool
}

// Placed is a pinned product. Of two pins, the one with the lower Order goes first.
type Placed struct {
	Product string
	Order   int
}

// Products says what the ids in rules stand for.
type Products interface {
	// CountedAs gives a variant's parent, and any other id itself.
	CountedAs(id string) string
	// Meant gives what is hidden when an id is.
	Meant(id string) string
}

// NewIndex takes rules in the order in which their pins go.
func NewIndex(active []Rule, products Products) Index {
	x := Index{
		pins:   make(map[string][]Placed),
		blocks: make(map[string]map[string]bool),
		hidden: make(map[string]bool),
	}
	for order, rule := range active {
		list := products.CountedAs(rule.For)
		switch rule.Kind {
		case Pin:
			x.pins[list] = append(x.pins[list], Placed{Product: rule.Product, Order: order})
		case Hide:
			x.hidden[products.Meant(rule.Product)] = true
		case Block:
			if x.blocks[list] == nil {
				x.blocks[list] = make(map[string]bool)
			}
			x.blocks[list][products.CountedAs(rule.Product)] = true
		}
	}
	return x
}

// Pins are those for one product's list, or for EveryList.
func (x *Index) Pins(list string) []Placed {
	return x.pins[list]
}

// Hides reports whether a product, or one variant, is in no list.
func (x *Index) Hides(product string) bool {
	return x.hidden[product]
}

// Blocks reports whether a product is kept out of another's list.
func (x *Index) Blocks(list, product string) bool {
	return x.blocks[list][product]
}

// HasPins reports whether any list has one.
func (x *Index) HasPins() bool {
	return len(x.pins) > 0
}

// IsEmpty reports whether there are no rules.
func (x *Index) IsEmpty() bool {
	return len(x.pins)+len(x.blocks)+len(x.hidden) == 0
}

// MostLeftOut is the most products that the rules take out of any one list.
func (x *Index) MostLeftOut() int {
	blocked := 0
	for _, products := range x.blocks {
		blocked = max(blocked, len(products))
	}
	return len(x.hidden) + blocked
}
