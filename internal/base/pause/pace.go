package pause

import "time"

// quietAfter is how long after the last change things count as idle.
const quietAfter = time.Minute

// Pace spaces the looks of a loop that watches for changes. It is quick at first. It belongs to one goroutine.
type Pace struct {
	changedAt time.Time
}

// NoteChange makes it quick again.
func (p *Pace) NoteChange() {
	p.changedAt = time.Now()
}

// Gap is idle once nothing has changed for a minute, and until then busy.
func (p *Pace) Gap(busy, idle time.Duration) time.Duration {
	if p.changedAt.IsZero() {
		p.NoteChange()
	}
	if time.Since(p.changedAt) < quietAfter {
		return busy
	}
	return idle
}
