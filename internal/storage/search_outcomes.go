package storage

import "recs/internal/cluster"

// Clicked matches the searches that have a click.
func Clicked() cluster.Query {
	return cluster.Range(SummaryClicks, cluster.Bounds{From: 1})
}

// FoundNothing matches the searches with zero results.
func FoundNothing() cluster.Query {
	return cluster.Term(SummaryZeroResults, true)
}

// SearchOutcomes are what became of some searches.
type SearchOutcomes struct {
	Clicks  int64
	Clicked int64
	// ReportingHits are the searches that said how much they found. Only those can have zero results.
	ReportingHits int64
	ZeroResults   int64
}

// Add takes in the outcomes of other searches.
func (o *SearchOutcomes) Add(other SearchOutcomes) {
	o.Clicks += other.Clicks
	o.Clicked += other.Clicked
	o.ReportingHits += other.ReportingHits
	o.ZeroResults += other.ZeroResults
}

// OutcomeAggs are the aggregations of searches that ReadOutcomes needs.
func OutcomeAggs() cluster.Aggs {
	return cluster.Aggs{
		"clicks":    cluster.Sum(SummaryClicks),
		"clicked":   cluster.Filter(Clicked()),
		"reporting": cluster.NumberOfValues(SummaryZeroResults),
		"zero":      cluster.Sum(SummaryZeroResults),
	}
}

// ReadOutcomes takes the answers to OutcomeAggs.
func ReadOutcomes(answer func(name string) cluster.Answer) SearchOutcomes {
	return SearchOutcomes{
		Clicks:        answer("clicks").Int(),
		Clicked:       answer("clicked").Count(),
		ReportingHits: answer("reporting").Int(),
		ZeroResults:   answer("zero").Int(),
	}
}
