package report

import "recs/internal/storage"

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
	counts    storage.Traffic
	customers int64
}

func (t traffic) figures() *Figures {
	counts := t.counts
	return &Figures{
		Events:           counts.Events,
		Visits:           counts.Visits,
		Customers:        t.customers,
		Searches:         counts.Searches,
		ZeroResultRate:   rate(counts.ZeroResults, counts.ReportingHits),
		ClickThroughRate: rate(counts.Clicked, counts.Searches),
		BounceRate:       rate(counts.Bounced, counts.Visits),
		ConversionRate:   rate(counts.Purchased, counts.Visits),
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
