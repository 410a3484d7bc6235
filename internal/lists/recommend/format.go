package recommend

import (
	"bytes"
	"encoding/csv"
	"strconv"

	"recs/internal/base/rawjson"
	"recs/internal/files/input"
)

// Audience says who reads a list.
type Audience bool

// The public gets no counts, which tell of sales.
const (
	Public Audience = false
	Staff  Audience = true
)

// AppendResponse appends a list as JSON, far faster than reflection.
func AppendResponse(dst []byte, response Response, audience Audience) []byte {
	object := rawjson.NewObject(dst)
	object.Append("recommendations", func(dst []byte) []byte {
		return appendItems(dst, response.Recommendations, audience)
	})
	object.OptionalString("why", response.Why)
	object.Flag("holdout", response.Holdout)
	return object.Close()
}

func appendItems(dst []byte, items []Item, audience Audience) []byte {
	dst = append(dst, '[')
	for i := range items {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = appendItem(dst, &items[i], audience)
	}
	return append(dst, ']')
}

func appendItem(dst []byte, item *Item, audience Audience) []byte {
	object := rawjson.NewObject(dst)
	object.String("id", item.ID)
	object.String("name", item.Name)
	object.OptionalString("variant", item.Variant)
	if audience == Staff {
		object.Int("count", item.Count)
		object.Float("score", item.Score)
		object.OptionalString("why", item.Why)
	}
	object.String("source", item.Source)
	if item.Fields != "" {
		object.Raw("fields", string(item.Fields))
	}
	return object.Close()
}

// Format is a way to write an export.
type Format struct {
	Header string
	// Append appends one product's list.
	Append func(dst []byte, product string, items []Item) []byte
}

// NDJSON is a line for each product.
func NDJSON() Format {
	return Format{Append: func(dst []byte, product string, items []Item) []byte {
		object := rawjson.NewObject(dst)
		object.String("product_id", product)
		object.Append("recommendations", func(dst []byte) []byte { return appendItems(dst, items, Staff) })
		return append(object.Close(), '\n')
	}}
}

// CSV is a row for each entry, safe to open in a spreadsheet. Only a shop with variants gets a column for them.
// The fields come last.
func CSV(withVariants bool, fields ...string) Format {
	header := []string{"product_id", "rank", "id", "name", "count", "score", "source"}
	if withVariants {
		header = append(header, "variant")
	}
	header = append(header, Headings(header, fields)...)
	var line bytes.Buffer
	// Writing to memory cannot fail.
	_ = csv.NewWriter(&line).WriteAll([][]string{header})
	return Format{Header: line.String(), Append: func(dst []byte, product string, items []Item) []byte {
		buffer := bytes.NewBuffer(dst)
		rows := csv.NewWriter(buffer)
		for i, item := range items {
			cells := append(make([]string, 0, 8),
				input.Guard(product),
				strconv.Itoa(i+1),
				input.Guard(item.ID),
				input.Guard(item.Name),
				strconv.FormatInt(item.Count, 10),
				string(rawjson.AppendFloat(nil, item.Score)),
				item.Source,
			)
			if withVariants {
				cells = append(cells, input.Guard(item.Variant))
			}
			for _, field := range fields {
				cells = append(cells, input.Guard(item.Fields.Text(field)))
			}
			// Writing to memory cannot fail.
			_ = rows.Write(cells)
		}
		rows.Flush()
		return buffer.Bytes()
	}}
}
