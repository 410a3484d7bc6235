package report

import (
	"context"
	"fmt"
	"strings"

	"recs/internal/base/advice"
	"recs/internal/cluster"
	"recs/internal/events/summary"
)

// backlogReader tells how far the summaries are behind the events.
type backlogReader interface {
	BacklogDuring(ctx context.Context, read func() error) (summary.Backlog, error)
}

// noteOnSummaries says so if searches and visits are behind the events, or if there are no searches at all.
func noteOnSummaries(ctx context.Context, backlog summary.Backlog, searches aggregator) (string, error) {
	if backlog.Deleting {
		return "A deletion of events is under way or was cut short, so searches and visits may be miscounted. " +
			"If it has stopped, run it again.", nil
	}
	if backlog.Events > 0 {
		const lag = "Searches and visits lag behind by %d events; %s or %s is catching up, or will when next run."
		return fmt.Sprintf(lag, backlog.Events, advice.Run("serve"), advice.Run("import events")), nil
	}
	stored, err := searches.Count(ctx, cluster.Query{})
	if err != nil {
		return "", err
	}
	if stored == 0 {
		return "There is no data on searches: none was imported or collected, or events.index leaves them out.", nil
	}
	return "", nil
}

// joinNotes puts one note after another. Either may be empty.
func joinNotes(first, second string) string {
	return strings.TrimSpace(first + " " + second)
}
