package importer

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"recs/internal/base/advice"
	"recs/internal/events/delivery"
	"recs/internal/events/normalize"
	"recs/internal/files/input"
	"recs/internal/privacy/pseudonym"
)

// maxNamed is how many keys, and how many actions, a refusal names.
const maxNamed = 40

// eventSurvey reads a file up to its first useful event, which is nearly always the first of all.
type eventSurvey struct {
	normalizer *normalize.Normalizer
	parsed     normalize.Parsed
	useful     bool
	// useless counts the well-formed records before it, and keys and actions are theirs.
	useless       int
	keys, actions []string
}

// checkUseful refuses a file that has records, of which no report could make anything.
func (l *eventLoader) checkUseful(file *eventPart) error {
	s := &eventSurvey{normalizer: normalize.New(l.im.options.Events, l.im.options.Options)}
	err := l.records(file, func(_ *input.Row, record input.Record) error { return s.take(record) })
	if s.useful || s.useless == 0 {
		// A fault further down is met again when the file is read, after what comes before it is imported.
		if input.Ambiguous(err) {
			return err
		}
		return nil
	}
	const nothing = "none of its records is a search, or says who did what to which product, as far as recs can tell"
	var types string
	if len(s.actions) > 0 {
		types = fmt.Sprintf(", and say what the actions %.60q mean under events.types in recs.yaml", s.actions)
	}
	if file.table != nil {
		return advice.Errorf(nothing+"; its columns are %.60q; name them with %s for type, time, session, "+
			"customer, product and query%s", file.table.Table.Header, advice.Set("column", "ROLE=NAME"), types)
	}
	return fmt.Errorf(nothing+"; its keys are %.60q; give the paths of type, timestamp, session_id, customer_id, "+
		"product_id and query under events.fields in recs.yaml%s", s.keys, types)
}

func (s *eventSurvey) take(record input.Record) error {
	if record.Err != nil {
		return nil
	}
	if delivery.IsOwnLine(record.JSON) {
		s.useful = true
		return input.ErrStop
	}
	return s.normalizer.Each(record.JSON, &s.parsed, func(part normalize.Part) error {
		if part.Err != nil && !errors.Is(part.Err, normalize.ErrUnknownFormat) {
			// It is rejected with a reason of its own.
			return nil
		}
		if part.Err == nil && s.parsed.IsUseful() {
			s.useful = true
			return input.ErrStop
		}
		s.useless++
		s.actions = appendName(s.actions, s.parsed.Action)
		s.noteKeys("", gjson.Parse(s.parsed.Identity.Record))
		return nil
	})
}

// noteKeys names the keys of an object, and of the objects in it, as paths for events.fields.
func (s *eventSurvey) noteKeys(prefix string, object gjson.Result) {
	const surveyedRecords = 100
	if s.useless > surveyedRecords {
		return
	}
	for key, value := range object.ForEach {
		path := prefix + key.Str
		switch {
		case prefix == "" && value.IsObject():
			s.noteKeys(path+".", value)
		case prefix == "" && value.IsArray() && value.Get("0").IsObject():
			s.noteKeys(path+"[0].", value.Get("0"))
		default:
			s.keys = appendName(s.keys, path)
		}
	}
}

func appendName(names []string, name string) []string {
	name = pseudonym.Mask(name)
	if name == "" || len(names) == maxNamed || slices.Contains(names, name) {
		return names
	}
	return append(names, strings.Clone(name))
}
