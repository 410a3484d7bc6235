package install

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"recs/internal/cluster"
)

func TestAnIndexThatTakesNoPartialUpdateIsRefused(t *testing.T) {
	const (
		copied = `{"properties":{"name":{"type":"text","copy_to":["ai.meaning"]},` +
			`"ai":{"properties":{"meaning":{"type":"semantic_text"}}}}}`
		direct = `{"properties":{"name":{"type":"text","copy_to":["all"]},"all":{"type":"text"},` +
			`"meaning":{"type":"semantic_text"}}}`
		older      = `{"version":{"created":"8521000"}}`
		newer      = `{"version":{"created":"8525000"}}`
		legacy     = `{"version":{"created":"9009000"},"mapping":{"semantic_text":{"use_legacy_format":"true"}}}`
		unnumbered = `{"disable_sequence_numbers":"true"}`
	)
	cases := map[string]struct {
		mappings, settings string
		noPatch            bool
		want               string
	}{
		"copied to, in an older index":  {mappings: copied, settings: older, want: "field ai.meaning by copy_to"},
		"copied to, in the old format":  {mappings: copied, settings: legacy, want: "field ai.meaning by copy_to"},
		"copied to, in a newer index":   {mappings: copied, settings: newer},
		"copied to, on Serverless":      {mappings: copied, settings: `{}`},
		"copied to, and never patched":  {mappings: copied, settings: older, noPatch: true},
		"not copied to":                 {mappings: direct, settings: older},
		"unnumbered":                    {settings: unnumbered, want: "disable_sequence_numbers"},
		"unnumbered, and never patched": {settings: unnumbered, noPatch: true, want: "disable_sequence_numbers"},
		"numbered":                      {settings: `{"disable_sequence_numbers":"false"}`},
	}
	for name, c := range cases {
		own := cluster.Index{Name: "own", Mappings: gjson.Parse(c.mappings), Settings: gjson.Parse(c.settings)}
		err := checkUpdatable(own, c.noPatch, names)
		if c.want == "" {
			assert.NoError(t, err, name)
		} else {
			assert.ErrorContains(t, err, c.want, name)
		}
	}
}
