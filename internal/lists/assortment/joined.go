package assortment

import "time"

// FromTheStart is the Joined of a product that came with the bulk of the catalogue, and so may be of any age.
const FromTheStart = 1

// NoteJoined dates the products that the catalogue has for the first time.
func (a *Assortment) NoteJoined(now time.Time) {
	var joining []*Item
	dated := 0
	for _, item := range a.Items {
		switch {
		case item.Joined != 0:
			dated++
		case item.Listed:
			joining = append(joining, item)
		}
	}
	joined := now.UnixMilli()
	if len(joining) > dated {
		joined = FromTheStart
	}
	for _, item := range joining {
		item.Joined = joined
	}
}

// KeepJoined takes over from an earlier assortment the dates that nothing else records.
func (a *Assortment) KeepJoined(earlier *Assortment) {
	for id, item := range a.Items {
		if known := earlier.Items[id]; known != nil {
			item.Joined = known.Joined
		}
	}
}
