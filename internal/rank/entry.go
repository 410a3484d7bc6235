package rank

import (
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// Entry is one partner in a list.
type Entry struct {
	ID string `json:"id"`
	// Count is the number of baskets that hold both products.
	Count int64   `json:"count"`
	Score float64 `json:"score"`
}

// Table has the list of each product that has partners, best first.
type Table map[string][]Entry

// ShareWithVariants gives each variant its parent's list.
func (t Table) ShareWithVariants(parents map[string]string) {
	for variant, parent := range parents {
		if list, ok := t[parent]; ok {
			t[variant] = list
		}
	}
}

// AppendList appends a list as JSON. Equal lists give equal bytes.
func AppendList(dst []byte, list []Entry) []byte {
	dst = append(dst, '[')
	for i, entry := range list {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst, _ = jsontext.AppendQuote(append(dst, `{"id":`...), entry.ID)
		dst = strconv.AppendInt(append(dst, `,"count":`...), entry.Count, 10)
		dst = append(AppendScore(append(dst, `,"score":`...), entry.Score), '}')
	}
	return append(dst, ']')
}

// AppendScore appends a score as JSON; most are whole numbers, which are far quicker to write.
func AppendScore(dst []byte, score float64) []byte {
	if whole := int64(score); float64(whole) == score {
		return strconv.AppendInt(dst, whole, 10)
	}
	return jsontext.AppendFloat(dst, score, 64)
}

// ParseList reads a stored list, whatever the order of its keys. It copies the ids.
func ParseList(stored gjson.Result) (list []Entry) {
	for _, object := range stored.ForEach {
		var entry Entry
		for key, value := range object.ForEach {
			switch key.Str {
			case "id":
				entry.ID = strings.Clone(value.Str)
			case "count":
				entry.Count = value.Int()
			case "score":
				entry.Score = value.Num
			}
		}
		if entry.ID != "" {
			list = append(list, entry)
		}
	}
	return list
}
