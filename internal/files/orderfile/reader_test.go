package orderfile_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"recs/internal/files/input"
	"recs/internal/files/orderfile"
	"recs/internal/privacy/pseudonym"
)

func fileOf(t *testing.T, text string) *input.File {
	t.Helper()
	files, _, err := input.Find([]string{"-"}, strings.NewReader(text))
	require.NoError(t, err)
	t.Cleanup(files.Close)
	return files[0]
}

func open(t *testing.T, text string, options input.Options) *orderfile.Reader {
	t.Helper()
	reader, err := orderfile.Open(fileOf(t, text), options)
	require.NoError(t, err, text)
	return reader
}

// collect gives something of each line of a file.
func collect[T any](t *testing.T, reader *orderfile.Reader, of func(*orderfile.Line) T) []T {
	t.Helper()
	var all []T
	require.NoError(t, reader.Each(func(line *orderfile.Line) error {
		all = append(all, of(line))
		return nil
	}))
	return all
}

// sales spells the order, product, quantity, price and time of each line.
func sales(t *testing.T, text string, options input.Options) []string {
	t.Helper()
	return collect(t, open(t, text, options), func(line *orderfile.Line) string {
		require.NoError(t, line.Err)
		at := time.UnixMilli(line.Time).UTC().Format(time.DateTime)
		return fmt.Sprintf("%s %s %v %v %s", line.Order, line.Product, line.Quantity, line.Price, at)
	})
}

func workbook(t *testing.T, from1904 bool) string {
	t.Helper()
	book := excelize.NewFile()
	require.NoError(t, book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904}))
	require.NoError(t, book.SetCellValue("Sheet1", "A1", "Notes"))
	_, err := book.NewSheet("Sales")
	require.NoError(t, err)
	placed := time.Date(2026, 3, 14, 9, 5, 0, 0, time.UTC)
	for start, row := range map[string][]any{
		"B1": {"March"},
		"B3": {"Order No.", "SKU", "Qty", "Price", "Date"},
		"B5": {1001, "0042", 2, 1099.5, placed},
		"B7": {1001, "Löffel", 1, 4, placed},
	} {
		require.NoError(t, book.SetSheetRow("Sales", start, &row))
	}
	content, err := book.WriteToBuffer()
	require.NoError(t, err)
	return content.String()
}

func gzipped(t *testing.T, text string) string {
	t.Helper()
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, err := packer.Write([]byte(text))
	require.NoError(t, err)
	require.NoError(t, packer.Close())
	return packed.String()
}

func inZstd(t *testing.T, text string) string {
	t.Helper()
	packer, err := zstd.NewWriter(nil)
	require.NoError(t, err)
	return string(packer.EncodeAll([]byte(text), nil))
}

func encoded(t *testing.T, in encoding.Encoding, text string) string {
	t.Helper()
	text, err := in.NewEncoder().String(text)
	require.NoError(t, err)
	return text
}

const clean = "order_id,product_id,quantity,price,date\n" +
	"1001,0042,2,1099.5,2026-03-14 09:05:00\n" +
	"1001,Löffel,1,4,2026-03-14 09:05:00\n"

var cleanSales = []string{"1001 0042 2 1099.5 2026-03-14 09:05:00", "1001 Löffel 1 4 2026-03-14 09:05:00"}

func TestEveryFormGivesTheSameLines(t *testing.T) {
	for name, text := range map[string]string{
		"clean":          clean,
		"gzip":           gzipped(t, clean),
		"zstd":           inZstd(t, clean),
		"utf-16":         encoded(t, unicode.UTF16(unicode.BigEndian, unicode.UseBOM), clean),
		"xlsx":           workbook(t, false),
		"xlsx from 1904": workbook(t, true),
		"german": "Umsätze;;\r\n\r\n" +
			"Beleg-Nr.;Art.-Nr.;Stück;Einzelpreis (EUR);Datum;Uhrzeit;\r\n" +
			"1001;0042;2;1.099,50 €;14.03.26;9:05;\r\n" +
			"1001;Löffel;NULL;4;;;\r\n",
		"empty rival": "INVOICE #|Product ID|Stock Code|QTY|Unit Price|Timestamp\n" +
			"1001||0042|2|1099.5|1773479100\n" +
			"1001|NA|Löffel|1|4|1773479100",
		"amazon": "amazon-order-id\tpurchase-date\tsku\tasin\tquantity\titem-price\n" +
			"1001\t2026-03-14T10:05:00+01:00\t0042\tB1\t2\t2199\n" +
			"1001\t2026-03-14T10:05:00+01:00\tLöffel\tB2\t1\t4",
		"json lines": `{"orderId":1001,"sku":"0042","qty":2,"price":1099.5,"createdAt":"2026-03-14T09:05:00Z"}` + "\n" +
			`{"orderId":1001,"sku":"Löffel","price":"4"}`,
		"nested json": `{"orders":[{"id":1001,"created_at":"2026-03-14T09:05:00Z","line_items":[` +
			`{"id":1,"sku":"0042","quantity":2,"price":"1099.50"},` +
			`{"id":2,"sku":"Löffel","quantity":1,"price":"4"}]}]}`,
	} {
		assert.Equal(t, cleanSales, sales(t, text, input.Options{}), name)
	}
}

func TestAnEncodingAndAColumnCanBeNamed(t *testing.T) {
	text := encoded(t, charmap.Windows1252, strings.Replace(clean, "order_id", "Vorgang", 1))
	options := input.Options{Encoding: "windows-1252", Columns: map[string]string{"order": "vorgang"}}
	assert.Equal(t, cleanSales, sales(t, text, options))
}

func TestWhatCounts(t *testing.T) {
	for text, want := range map[string]string{
		"order,sku,financial status\n1,A,voided\n2,A,partially_refunded\n1,B,\n2,B,": "2:A 2:B",
		"order,sku,cancelled at\n1,,2026-01-01\n1,A,\n2,A,":                          "2:A",
		"order,sku,item status\n1,A,Shipped\n1,B,Returned\n1,C,Cancelled":            "1:A",
		"order,sku,status\n1,A,wc-cancelled\n1,B,\n2,A,returned\n2,B,":               "2:B",
		"order,sku,status\n1,A,Refunded\n1,B,\n1,C,sold":                             "1:C",
		"order,sku,qty,status\n1,A,1,sold\n1,A,-1,returned\n1,B,1,sold":              "1:B",
		"order,sku,qty\n1,A,0.1\n1,A,0.2\n1,A,-0.3\n1,B,0\n1,C,0.5":                  "1:C",
		"order,sku,line,qty\n1,A,1,1\n1,B,2,0\n1,A,1,0\n1,B,2,1":                     "1:B",
		"order,sku,storniert\n1,A,nein\n1,B,ja\n1,4.00638E+12,nein":                  "1:A",
	} {
		everyOrder := func(string) bool { return true }
		grouped, err := open(t, text, input.Options{}).Group(everyOrder, func(*orderfile.Line) {})
		require.NoError(t, err)
		grouped.Baskets.Builder.Finish(nil, true)
		set := grouped.Baskets.Set
		var got []string
		for order := range uint32(len(set.Orders)) {
			for _, product := range set.Basket(order) {
				got = append(got, set.OrderIDs.At(order)+":"+set.Products.At(product))
			}
		}
		assert.Equal(t, want, strings.Join(got, " "), text)
	}
}

func TestUnknownStatusesAreCountedForEachReading(t *testing.T) {
	reader := open(t, "order,sku,status\n1,A,Picked\n2,A,Picked\n3,A,Awaiting pickup\n4,A,Not paid", input.Options{})
	for range 2 {
		cancelled := collect(t, reader, func(line *orderfile.Line) bool { return line.Cancelled })
		assert.NotContains(t, cancelled, true)
		assert.Equal(t, map[string]int{"Picked": 2}, reader.UnknownStatuses())
	}
}

func TestLaterRowsInheritFromTheFirstEvenIfItIsBad(t *testing.T) {
	const text = "order,sku,qty,date,customer id,currency\n1,A,x,2026-01-01,7,eur\n1,B,1,,,\n2,B,1,,,"
	got := collect(t, open(t, text, input.Options{}), func(line *orderfile.Line) string {
		return fmt.Sprintf("%d|%s|%s", line.Time, line.Customer, line.Currency)
	})
	assert.Equal(t, []string{"1767225600000|7|EUR", "1767225600000|7|EUR", "0||"}, got)
}

func TestARowIsRejectedForItsFirstFault(t *testing.T) {
	for row, want := range map[string]string{
		",,x,never,s,more": "the row has 6 cells",
		",,x,never,s":      "the order id is empty",
		"1,,x,never,s":     "the product id is empty",
		"1,A,x,never,s":    `"x" in "qty" is not a number`,
		"1,A,1,never,s":    `"never" is not a date`,
		"1,A,1,2026-01-01," + strings.Repeat("s", 513): "longer than the limit",
	} {
		reader := open(t, "order,sku,qty,date,seller\n1,A,1,2026-01-01,s\n"+row, input.Options{})
		reasons := collect(t, reader, func(line *orderfile.Line) error { return line.Err })
		require.NoError(t, reasons[0])
		assert.ErrorContains(t, reasons[1], want)
	}
}

func TestAnAmbiguousValueStopsTheFile(t *testing.T) {
	_, err := orderfile.Open(fileOf(t, "order,sku,date\n1,A,3/4/2026"), input.Options{})
	assert.True(t, input.Ambiguous(err))

	pastTheSample := "order,sku,date\n" + strings.Repeat("1,A,\n", 1000) + "2,A,3/4/2026"
	err = open(t, pastTheSample, input.Options{}).Each(func(*orderfile.Line) error { return nil })
	assert.ErrorContains(t, err, "line 1002: day and month")
}

func idsOf(t *testing.T, text string) []string {
	t.Helper()
	return collect(t, open(t, text, input.Options{}), (*orderfile.Line).ID)
}

func distinct(texts []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(texts)))
}

func TestLineIdentity(t *testing.T) {
	first := idsOf(t, "order,sku,qty,date\n"+
		"1,A,x,2026-01-01\n1,A,1,2026-01-01\n1,A,-1,2026-01-02\n1,A,-1,2026-01-03\n1A,,1,\n11,A,1,\n1,1A,1,")
	assert.Len(t, distinct(first), len(first))

	later := idsOf(t, "order,sku,qty,date\n1,A,-5,2026-01-03\n1,A,1,2026-02-02\n1,A,7,")
	assert.Equal(t, []string{first[3], first[0], first[1]}, later)

	many := idsOf(t, "order,sku\n"+strings.Repeat("1,A\n2,A\n", 5000))
	assert.Len(t, distinct(many), 10_000)
}

// Shops have stored these ids, and importing their files again must add nothing.
func TestIDsNeverChange(t *testing.T) {
	got := idsOf(t, "order,sku,line,qty,date\n1,A,,1,\n1,A,,1,\n1,B,7.0,1,\n2,A,,-1,2026-01-02")
	want := []string{"3zznhNhWM01lWJI3lYu_", "3zznhNhWM01lB83t_i57", "3zznhNhWM01lOJcv56l9", "yzWPzuDf3lb7jAsT79CP"}
	assert.Equal(t, want, got)
}

func TestAddressesAreNotTakenForCustomerIDs(t *testing.T) {
	reader := open(t, "order,sku,customer id\n1,A,a@example.org\n2,A,7", input.Options{})
	customers := collect(t, reader, func(line *orderfile.Line) string { return line.Customer })
	assert.Equal(t, []string{pseudonym.Digest("a@example.org"), "7"}, customers)
	assert.NotContains(t, open(t, "order,sku,name\n1,A,A Buyer", input.Options{}).Columns, "name")
}

func TestABareNameIsTheProductsOnlyIfItFollowsTheProduct(t *testing.T) {
	for rows, isProducts := range map[string]bool{
		"1,A,Mug\n1,B,Tea\n2,A,Mug":                   true,
		"1,A,Ann Lee\n1,B,Ann Lee\n2,A,Bo Kim":        false,
		"1,A,Ann Lee\n1,B,\n2,C,Bo Kim\n2,D,":         false,
		"1,A,Ann Lee\n1,B,Cy Lee\n2,A,Bo Kim\n2,B,Di": false,
		"1,A,Ann Lee\n2,B,Bo Kim":                     false,
	} {
		reader := open(t, "order,sku,Name\n"+rows, input.Options{})
		assert.Equal(t, isProducts, reader.Columns.Has("name"), rows)
	}
}

func TestAProductGetsItsCommonestName(t *testing.T) {
	descriptions := make(orderfile.Descriptions)
	reader := open(t, "order,sku,product name\n1,A,mug\n2,A,Mug!\n3,A,mug\n4,B,tea\n5,B,Tea\n6,C,", input.Options{})
	require.NoError(t, reader.Each(func(line *orderfile.Line) error {
		descriptions.Note(line)
		return nil
	}))
	names := make(map[string]string)
	for id, product := range descriptions.Products() {
		names[id] = product.Name
	}
	assert.Equal(t, map[string]string{"A": "mug", "B": "Tea"}, names)
}
