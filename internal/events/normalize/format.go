package normalize

import (
	"maps"
	"slices"

	"github.com/tidwall/gjson"
)

// formats are all that recs reads besides the plain one, whose keys are plainKeys.
// Of several that recognise a record, one that unwraps goes before one that maps, and otherwise the first does.
var formats = []*format{
	&flume,
	&bulkAction,
	&searchHit,
	&logShipper,
	&segmentBatch,
	&googleRetailImport,
	&sessionOfEvents,
	&ubi,
	&ga4,
	&segment,
	&snowplow,
	&algolia,
	&googleRetail,
}

// format is one producer's way of writing events. It recognises
// a record, and either unwraps it or maps its fields: set one of the two.
type format struct {
	// keys are the top-level keys that the format reads with record.own, in lower case and without punctuation.
	// They may be plain keys too. A record that has no format's keys is shown to no format, and so pays for none.
	keys       []string
	recognises func(*record) bool

	// unwrap gives the records within a wrapper, which may be in any other format.
	unwrap func(*record) contents
	// contentKey is the one of keys under which a wrapper has its records, and contentName is that place in errors.
	contentKey, contentName string
	// yieldsToMapping says that the wrapper stays closed if the shop's own paths lead into it.
	yieldsToMapping bool

	// mapFields moves what the format nests, or names otherwise, into the common fields.
	mapFields func(*record)
	// readDetails does the same for a list, a cart or a purchase. It may be nil.
	readDetails func(*record, *details)
	// actions give the type of the format's own actions, which are in lower case and without punctuation.
	actions map[string]string
}

// contents are what a wrapper holds. Set either record or isBatch.
type contents struct {
	// record is the one JSON object within. The wrapper stays whole in the archive and in a rejects file.
	record string
	// time is the wrapper's, which the record gets if it has none.
	time gjson.Result

	// isBatch says that the records of batch take the wrapper's place. There may be none.
	isBatch bool
	// batch has JSON objects that are each archived, rejected and identified alone. So each must say all that
	// its event needs, its session and time too, and they must differ in id if they have one.
	batch []string
	// shared is added to them for that.
	shared []sharedValue
}

// registry is some formats, ready for use.
type registry struct {
	wrappers, mappers []*format
	// keys are the plain ones and those of every format, so that one pass over a record finds all.
	keys map[string]key
}

var knownFormats = newRegistry(formats)

func newRegistry(all []*format) *registry {
	known := &registry{keys: maps.Clone(plainAndSpareKeys)}
	for _, f := range all {
		if f.unwrap != nil {
			known.wrappers = append(known.wrappers, f)
		} else {
			known.mappers = append(known.mappers, f)
		}
		for _, name := range f.keys {
			meaning := known.keys[name]
			meaning.own = name
			known.keys[name] = meaning
		}
	}
	return known
}

// wrapperOf is the format that unwraps a record, or nil. It passes over those that were opened to reach the record.
func (known *registry) wrapperOf(r *record, opened []*format) *format {
	if r.isPlain() {
		return nil
	}
	for _, f := range known.wrappers {
		if !slices.Contains(opened, f) && f.recognises(r) {
			return f
		}
	}
	return nil
}

// mapperOf is the format that maps a record's fields, or nil.
func (known *registry) mapperOf(r *record) *format {
	if r.isPlain() {
		return nil
	}
	for _, f := range known.mappers {
		if f.recognises(r) {
			return f
		}
	}
	return nil
}

// mayWrap reports whether a record has any wrapper's content key.
func (known *registry) mayWrap(r *record) bool {
	return slices.ContainsFunc(known.wrappers, func(f *format) bool { return r.hasOwn(f.contentKey) })
}
