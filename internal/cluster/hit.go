package cluster

import (
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"
)

// Hit is one document of a reply. Its strings share the reply's memory: clone those that you keep.
type Hit struct {
	Index, ID, Routing string
	SeqNo, PrimaryTerm int64
	// Source and Fields are JSON objects.
	Source, Fields string
}

// Decode reads the source into a struct.
func (h *Hit) Decode(into any) error {
	if err := json.Unmarshal([]byte(h.Source), into); err != nil {
		return fmt.Errorf("read document %q of %s: %w", h.ID, h.Index, err)
	}
	return nil
}

// Version is that of the write that made the hit, which may be nil.
func (h *Hit) Version() Version {
	if h == nil {
		return Version{}
	}
	return Version{SeqNo: h.SeqNo, PrimaryTerm: h.PrimaryTerm}
}

func (h *Hit) read(document gjson.Result) {
	*h = Hit{}
	for key, value := range document.ForEach {
		switch key.Str {
		case "_index":
			h.Index = value.Str
		case "_id":
			h.ID = value.Str
		case "_routing":
			h.Routing = value.Str
		case "_seq_no":
			h.SeqNo = value.Int()
		case "_primary_term":
			h.PrimaryTerm = value.Int()
		case "_source":
			h.Source = value.Raw
		case "fields":
			h.Fields = value.Raw
		}
	}
}

// eachHit visits the hits of a search's reply. The Hit is reused.
func eachHit(reply string, visit func(*Hit) error) error {
	var hit Hit
	for _, document := range gjson.Parse(fromHits(reply)).ForEach {
		hit.read(document)
		if err := visit(&hit); err != nil {
			return err
		}
	}
	return nil
}

// fromHits is a reply from the opening of its array of hits on, or empty if it has none.
func fromHits(reply string) string {
	// Get walks a whole array just to find its end, so it is first shown only the reply's head.
	const headBytes = 16 << 10
	head := reply[:min(len(reply), headBytes)]
	start := gjson.Get(head, "hits.hits").Index
	if start == 0 {
		start = gjson.Get(reply, "hits.hits").Index
	}
	if start == 0 {
		return ""
	}
	return reply[start:]
}
