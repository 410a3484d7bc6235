package model

// A slot holds one of these, or else the place of its product's candidate plus one.
const (
	unmet    = 0
	ruledOut = -1
)

// gathering collects the candidates of one question after another.
type gathering struct {
	scorer     *Scorer
	candidates []Candidate
	// slots has one for each product that has sold, by its number, and unsold has those of the others.
	slots  []int32
	unsold map[string]*int32
	// used are the slots that are not unmet.
	used []*int32
}

func newGathering(scorer *Scorer) *gathering {
	return &gathering{scorer: scorer, slots: make([]int32, len(scorer.products)), unsold: make(map[string]*int32)}
}

func (g *gathering) find(id string) (*product, *int32) {
	if sold := g.scorer.products[id]; sold != nil {
		return sold, &g.slots[sold.number]
	}
	if g.unsold[id] == nil {
		g.unsold[id] = new(int32)
	}
	return &g.scorer.unsold, g.unsold[id]
}

func (g *gathering) ruleOut(id string) {
	_, slot := g.find(id)
	*slot = ruledOut
	g.used = append(g.used, slot)
}

// of gives a product's candidate, which is good until the next call, or nil if it may not be one.
func (g *gathering) of(id string) *Candidate {
	described, slot := g.find(id)
	if *slot == ruledOut {
		return nil
	}
	if *slot == unmet {
		g.candidates = append(g.candidates, Candidate{ID: id, product: described})
		*slot = int32(len(g.candidates))
		g.used = append(g.used, slot)
	}
	return &g.candidates[*slot-1]
}

// finish gives the candidates, and leaves the gathering empty.
func (g *gathering) finish() []Candidate {
	candidates := append([]Candidate(nil), g.candidates...)
	for _, slot := range g.used {
		*slot = unmet
	}
	clear(g.unsold)
	clear(g.candidates)
	g.used = g.used[:0]
	g.candidates = g.candidates[:0]
	return candidates
}
