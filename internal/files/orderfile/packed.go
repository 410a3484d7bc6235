package orderfile

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"recs/internal/base/rawjson"
	"recs/internal/files/input"
)

// Some exports have a row for each order, and pack its lines into
// that row: in numbered columns, or as text with a key before each value.

var (
	// numberedColumn matches "line_item_1", "Product Item 1 SKU" and "qty2".
	numberedColumn = regexp.MustCompile(`^(\D+?)[ _#.-]*(\d{1,3})(?:[ _.:-]+(\D.*))?$`)
	itemStem       = regexp.MustCompile(`^(lineitem|orderitem|productitem|item|product|article|artikel)$`)

	// pipedKey is as in "sku:MUG|quantity:1", and productKey as in "Product ID: 1, Product Qty: 2".
	pipedKey   = regexp.MustCompile(`(?:^|[|;])([a-z_]+):`)
	productKey = regexp.MustCompile(`(?:^|\|\s*|, )(Product [A-Za-z ]+): ?`)
	// quotedItem is one of a list as Python writes it.
	quotedItem = regexp.MustCompile(`'([^']*)'|"([^"]*)"`)
	// countFirst is as in "2x Mug", and countLast as in "Mug x 2". A size such as "4 x 6" is neither.
	countFirst = regexp.MustCompile(`^(\d+) ?[x×] +(\D.*)$`)
	countLast  = regexp.MustCompile(`^(.*[^\d ]) +[x×] ?(\d+)$`)
)

// item is a line's values by their keys.
type item map[string]string

// slot is the columns that hold one line, or one column that holds any number.
type slot struct {
	// keys are by column. An empty one marks text to be unpacked.
	keys map[int]string
	// isList says that plain text names several products.
	isList bool
}

// packedSlots finds the columns that hold a row's lines, or gives nil if each row is a line.
func packedSlots(table *input.Table, options input.Options) []slot {
	hasOrder := table.Mentions(OrderRole) || options.Columns[roleOrder] != ""
	if !hasOrder {
		return nil
	}
	if named := options.Columns[roleProduct]; named != "" {
		if _, err := table.Column(named, input.NamingColumn(roleProduct)); err == nil {
			return nil
		}
	}
	if column := slices.IndexFunc(table.Header, productRole.Fits); column >= 0 {
		return listSlot(table, column)
	}
	if _, isExport := table.ExportOf(Vocabulary); isExport {
		return nil
	}
	if slots := numberedSlots(table.Header); len(slots) > 0 {
		return slots
	}
	for column, header := range table.Header {
		if input.NamesLineItems(header) || input.Normalize(header) == "productdetails" {
			// A column "Items" may only count them.
			if !slices.ContainsFunc(table.Sample, func(row input.Row) bool { return isText(row.Optional(column)) }) {
				continue
			}
			return []slot{{keys: map[int]string{column: ""}, isList: true}}
		}
	}
	return nil
}

func isText(cell string) bool {
	_, err := strconv.ParseFloat(cell, 64)
	return cell != "" && err != nil
}

// listSlot is a product's column after all, unless each of its values is a list in brackets.
func listSlot(table *input.Table, column int) []slot {
	isNoList := func(row input.Row) bool {
		cell := row.Cell(column)
		return !strings.HasPrefix(cell, "['") && !strings.HasPrefix(cell, `["`) && cell != "[]"
	}
	if len(table.Sample) == 0 || slices.ContainsFunc(table.Sample, isNoList) {
		return nil
	}
	return []slot{{keys: map[int]string{column: ""}}}
}

func numberedSlots(header []string) []slot {
	var slots []slot
	places := make(map[string]int)
	hasProduct := false
	for column, name := range header {
		parts := numberedColumn.FindStringSubmatch(name)
		if parts == nil {
			continue
		}
		stem, number, key := parts[1], parts[2], parts[3]
		if !itemStem.MatchString(input.Normalize(stem)) {
			key = stem
			if !productRole.Fits(key) && !QuantityRole.Fits(key) && !PriceRole.Fits(key) {
				continue
			}
		}
		hasProduct = hasProduct || key == "" || productRole.Fits(input.LineItemColumn(key))
		if _, met := places[number]; !met {
			places[number] = len(slots)
			slots = append(slots, slot{keys: make(map[int]string)})
		}
		slots[places[number]].keys[column] = key
	}
	if !hasProduct {
		return nil
	}
	return slots
}

// itemsIn gives the lines in a slot. Where it has both packed text and a column for each key, they are one line.
func (s slot) itemsIn(row *input.Row) []item {
	var items []item
	for column, key := range s.keys {
		if key == "" && row.Optional(column) != "" {
			items = unpack(row.Cell(column), s.isList)
		}
	}
	for column, key := range s.keys {
		value := row.Optional(column)
		if key == "" || value == "" {
			continue
		}
		if len(items) == 0 {
			items = []item{{}}
		}
		items[0][strings.ToLower(key)] = value
	}
	return items
}

func unpack(text string, isList bool) []item {
	switch {
	case strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[{"):
		return unpackJSON(text)
	case strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") && strings.ContainsAny(text, `'"`):
		var names []string
		for _, groups := range quotedItem.FindAllStringSubmatch(text, -1) {
			names = append(names, groups[1]+groups[2])
		}
		return plainItems(names)
	case beginsWith(productKey, text):
		return unpackKeyed(productKey, text)
	case beginsWith(pipedKey, text) && strings.Contains(text, "|"):
		return unpackKeyed(pipedKey, text)
	case isList || text == "[]":
		isSeparator := func(r rune) bool { return strings.ContainsRune(",;|\n", r) }
		return plainItems(strings.FieldsFunc(strings.Trim(text, "[]"), isSeparator))
	}
	return plainItems([]string{text})
}

func beginsWith(key *regexp.Regexp, text string) bool {
	found := key.FindStringIndex(text)
	return found != nil && found[0] == 0
}

func plainItems(names []string) []item {
	var items []item
	for _, name := range names {
		if trimmed := strings.TrimSpace(name); trimmed != "" {
			items = append(items, countedItem(trimmed))
		}
	}
	return items
}

// countedItem parts a name from its quantity, so that one mug and two are the same product.
func countedItem(text string) item {
	if parts := countFirst.FindStringSubmatch(text); parts != nil {
		return item{"product": parts[2], "quantity": parts[1]}
	}
	if parts := countLast.FindStringSubmatch(text); parts != nil {
		return item{"product": parts[1], "quantity": parts[2]}
	}
	return item{"product": text}
}

// unpackJSON gives a line with no product for broken JSON, so that its row is rejected.
func unpackJSON(text string) []item {
	if !gjson.Valid(text) {
		return []item{{}}
	}
	var items []item
	for _, object := range gjson.Parse(text).Array() {
		values := make(item)
		for key, value := range object.ForEach {
			values[strings.ToLower(key.Str)] = rawjson.Scalar(value)
		}
		items = append(items, values)
	}
	return items
}

// unpackKeyed begins another line wherever the first key comes again.
func unpackKeyed(key *regexp.Regexp, text string) []item {
	var items []item
	var firstKey string
	places := key.FindAllStringSubmatchIndex(text, -1)
	for i, place := range places {
		name := strings.ToLower(text[place[2]:place[3]])
		end := len(text)
		if i+1 < len(places) {
			end = places[i+1][0]
		}
		if i == 0 {
			firstKey = name
		}
		if name == firstKey {
			items = append(items, item{})
		}
		items[len(items)-1][name] = strings.TrimSpace(text[place[1]:end])
	}
	return items
}

// spreadOut is the table with a row for each line, whose values are in further columns.
func spreadOut(table *input.Table, slots []slot) (*input.Table, error) {
	keys, err := keysIn(table, slots)
	if err != nil {
		return nil, err
	}
	header := slices.Clone(table.Header)
	for _, s := range slots {
		for column := range s.keys {
			// Under its own name the column might be taken for the product's.
			header[column] = "packed " + table.Header[column]
		}
	}
	width := len(header)
	for _, key := range keys {
		header = append(header, input.LineItemColumn(key))
	}
	return table.Reshape(header, func(row *input.Row, visit func(*input.Row) error) error {
		if row.Err != nil {
			return visit(row)
		}
		line := input.Row{Line: row.Line, Cells: slices.Clone(row.Cells[:width])}
		for _, values := range itemsOf(row, slots) {
			line.Cells = line.Cells[:width]
			for _, key := range keys {
				line.Cells = append(line.Cells, values[key])
			}
			if err := visit(&line); err != nil {
				return err
			}
		}
		return nil
	})
}

func itemsOf(row *input.Row, slots []slot) []item {
	var items []item
	for _, s := range slots {
		items = append(items, s.itemsIn(row)...)
	}
	return items
}

// keysIn reads the whole file, since a key may first appear in the last row. It stops past the limit of columns.
func keysIn(table *input.Table, slots []slot) ([]string, error) {
	met := make(map[string]bool)
	err := table.Each(func(row *input.Row) error {
		for _, values := range itemsOf(row, slots) {
			for key := range values {
				if !met[key] {
					met[strings.Clone(key)] = true
				}
			}
		}
		if len(met) > input.MaxColumns {
			return input.ErrStop
		}
		return nil
	})
	return slices.Sorted(maps.Keys(met)), err
}
