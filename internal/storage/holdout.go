package storage

import (
	"context"
	"time"
)

// HoldoutShares are the shares of visitors that servers were started to hold out, the oldest first.
type HoldoutShares struct {
	Changes []HoldoutShare `json:"changes"`
}

// HoldoutShare is in force until the next.
type HoldoutShare struct {
	Percent int       `json:"percent"`
	From    time.Time `json:"from"`
}

// maxHoldoutShares bounds the document where servers that disagree keep restarting.
const maxHoldoutShares = 100

// RecordHoldout notes a share unless it is the one in force. A server that holds nobody out
// changes nothing, since it may be there only for events or the dashboard.
func (s *Shop) RecordHoldout(ctx context.Context, share HoldoutShare) error {
	if share.Percent == 0 {
		return nil
	}
	_, err := s.HoldoutShares.Update(ctx, func(shares *HoldoutShares) {
		known := len(shares.Changes)
		if known > 0 && shares.Changes[known-1].Percent == share.Percent {
			return
		}
		shares.Changes = append(shares.Changes[max(0, known-maxHoldoutShares):], share)
	})
	return err
}

// During gives the shares that were in force at some time from first to last.
func (s HoldoutShares) During(first, last time.Time) []HoldoutShare {
	var shares []HoldoutShare
	for _, share := range s.Changes {
		switch {
		case !share.From.After(first):
			shares = []HoldoutShare{share}
		case !share.From.After(last):
			shares = append(shares, share)
		}
	}
	return shares
}
