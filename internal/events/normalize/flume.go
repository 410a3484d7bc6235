package normalize

const (
	flumeHeaders = "headers"
	flumeBody    = "body"
)

// flume is the JSON form of a Flume event. Its body is a record, as text or as an object.
var flume = format{
	keys:        []string{flumeHeaders, flumeBody},
	recognises:  isFlume,
	unwrap:      unwrapFlume,
	contentKey:  flumeBody,
	contentName: "the Flume body",
}

func isFlume(r *record) bool {
	return r.hasOwn(flumeHeaders) && r.hasOwn(flumeBody)
}

func unwrapFlume(r *record) contents {
	var headers record
	headers.read(r.own(flumeHeaders), plainKeys)
	return contents{record: r.own(flumeBody).String(), time: headers.fields[fieldTime]}
}
