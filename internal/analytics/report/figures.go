package report

// Figures are the overview. A rate with nothing to divide by is null.
type Figures struct {
	Events           int64    `json:"events"`
	Visits           int64    `json:"visits"`
	Customers        int64    `json:"customers"`
	Searches         int64    `json:"searches"`
	ZeroResultRate   *float64 `json:"zero_result_rate"`
	ClickThroughRate *float64 `json:"click_through_rate"`
	BounceRate       *float64 `json:"bounce_rate"`
	ConversionRate   *float64 `json:"conversion_rate"`
	// Previous is the figures of the period compared with.
	Previous *Figures `json:"previous,omitzero"`
	Compared
	Note string `json:"note,omitempty"`
}

// traffic is the counts of one period, from which its figures follow.
type traffic struct {
	events, customers int64
	searches          searchCounts
	visits            visitCounts
}

type searchCounts struct {
	all, clicked int64
	// reportingHits are the searches that said how much they found. Only those can have zero results.
	reportingHits, zeroResults int64
}

type visitCounts struct {
	all, bounced, purchased int64
}

func (t traffic) figures() *Figures {
	return &Figures{
		Events:           t.events,
		Visits:           t.visits.all,
		Customers:        t.customers,
		Searches:         t.searches.all,
		ZeroResultRate:   rate(t.searches.zeroResults, t.searches.reportingHits),
		ClickThroughRate: rate(t.searches.clicked, t.searches.all),
		BounceRate:       rate(t.visits.bounced, t.visits.all),
		ConversionRate:   rate(t.visits.purchased, t.visits.all),
	}
}

// rate is a share from 0 to 1, or nil if there is nothing to divide by.
func rate(part, whole int64) *float64 {
	if whole == 0 {
		return nil
	}
	return new(float64(part) / float64(whole))
}

// figure is one row of the overview as text.
type figure struct {
	name, value string
}

func (f *Figures) spelt() []figure {
	return []figure{
		{name: "events", value: spell(f.Events)},
		{name: "visits", value: spell(f.Visits)},
		{name: "customers", value: spell(f.Customers)},
		{name: "searches", value: spell(f.Searches)},
		{name: "zero_result_rate", value: spell(f.ZeroResultRate)},
		{name: "click_through_rate", value: spell(f.ClickThroughRate)},
		{name: "bounce_rate", value: spell(f.BounceRate)},
		{name: "conversion_rate", value: spell(f.ConversionRate)},
	}
}

func (f *Figures) grid() [][]string {
	name := func(f figure) string { return f.name }
	value := func(f figure) string { return f.value }
	current := f.spelt()
	columns := []gridColumn{
		{header: "figure", cells: cellsOf(current, name)},
		{header: "value", cells: cellsOf(current, value)},
	}
	if f.Previous != nil {
		columns = append(columns, gridColumn{header: "previous", cells: cellsOf(f.Previous.spelt(), value)})
	}
	return layOut(columns, len(current))
}
