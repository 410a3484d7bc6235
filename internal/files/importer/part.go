package importer

import (
	"errors"
	"slices"

	"recs/internal/base/advice"
	"recs/internal/base/rawjson"
	"recs/internal/events/delivery"
	"recs/internal/files/input"
	"recs/internal/storage"
)

const (
	previewRecords = 5
	shownRejects   = 5
	// A file stops once this many of its rows, and most of those read, are bad.
	hopelessRows = 1000
)

// part is one file of an import, and the account of what became of its records.
type part struct {
	file   *input.File
	result *FileResult
	// rejects is nil in a dry run.
	rejects  *rejectsFile
	spelling advice.Spelling
}

// internalFields mean nothing to someone who checks how a file is read.
var internalFields = []string{
	storage.ImportField, storage.EventSample, storage.EventVisit, storage.EventSearch, storage.EventVisitor,
}

func (p *part) wantsPreview() bool {
	return len(p.result.Preview) < previewRecords
}

func (p *part) addPreview(source []byte) {
	shown := rawjson.NewObject(nil)
	shown.CopyFields(string(source), func(field string) bool { return !slices.Contains(internalFields, field) })
	p.result.Preview = append(p.result.Preview, shown.Close())
}

// rejectRow fails once the file is hopeless.
func (p *part) rejectRow(r *row) error {
	reason := advice.Word(r.reject, p.spelling)
	p.countReject(r.from.Line, reason)
	if p.rejects != nil {
		p.rejects.writeRow(r, reason)
	}
	return p.stopIfHopeless(p.result.Rejected)
}

func (p *part) rejectEvent(refusal delivery.Refusal) {
	reason := advice.Word(refusal.Reason, p.spelling)
	p.countReject(refusal.Line, reason)
	if p.rejects != nil {
		refusal.Reason = errors.New(reason)
		p.rejects.writeEvent(refusal)
	}
}

func (p *part) countReject(line int, reason string) {
	p.result.Rejected++
	if len(p.result.FirstRejects) < shownRejects {
		p.result.FirstRejects = append(p.result.FirstRejects, Reject{Line: line, Reason: reason})
	}
}

// stopIfHopeless takes the number of rejected rows that were the file's own fault.
func (p *part) stopIfHopeless(bad int) error {
	if bad < hopelessRows || 2*bad <= p.result.Read {
		return nil
	}
	first := p.result.FirstRejects[0]
	return advice.Errorf(
		"stopped, as %d of the first %d rows are bad; on line %d, %s; see how the file is read with %s",
		bad, p.result.Read, first.Line, first.Reason, dryRunOption)
}
