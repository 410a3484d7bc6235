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
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"recs/internal/files/input"
	"recs/internal/files/orderfile"
	"recs/internal/privacy/pseudonym"
)

func open(t *testing.T, text string, options input.Options) *orderfile.Reader {
	t.Helper()
	files, _, err := input.Find([]string{"-"}, strings.NewReader(text))
	require.NoError(t, err)
	t.Cleanup(files.Close)
	reader, err := orderfile.Open(files[0], options)
	require.NoError(t, err, text)
	return reader
}

func lines(t *testing.T, text string, options input.Options) (spelt []string) {
	t.Helper()
	require.NoError(t, open(t, text, options).Each(func(l *orderfile.Line) error {
		require.NoError(t, l.Err)
		spelt = append(spelt, fmt.Sprint(l.Order, " ", l.Product, " ", l.Quantity, " ", l.Price, " ", time.UnixMilli(l.Time).UTC().Format(time.DateTime)))
		return nil
	}))
	return spelt
}

func workbook(t *testing.T, from1904 bool) string {
	t.Helper()
	book := excelize.NewFile()
	require.NoError(t, book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904}))
	require.NoError(t, book.SetCellValue("Sheet1", "A1", "Notes"))
	_, err := book.NewSheet("Sales")
	require.NoError(t, err)
	placed := time.Date(2026, 3, 14, 9, 5, 0, 0, time.UTC)
	for i, row := range [][]any{{"March"}, {"Order No.", "SKU", "Qty", "Price", "Date"}, {1001, "0042", 2, 1099.5, placed}, {1001, "Löffel", 1, 4, placed}} {
		require.NoError(t, book.SetSheetRow("Sales", fmt.Sprint("B", 2*i+1), &row))
	}
	content, err := book.WriteToBuffer()
	require.NoError(t, err)
	return content.String()
}

func TestEveryFormGivesTheSameLines(t *testing.T) {
	const clean = "order_id,product_id,quantity,price,date\n1001,0042,2,1099.5,2026-03-14 09:05:00\n1001,Löffel,1,4,2026-03-14 09:05:00\n"
	want := []string{"1001 0042 2 1099.5 2026-03-14 09:05:00", "1001 Löffel 1 4 2026-03-14 09:05:00"}
	var gzipped bytes.Buffer
	packer := gzip.NewWriter(&gzipped)
	_, _ = packer.Write([]byte(clean))
	require.NoError(t, packer.Close())
	zstdPacker, _ := zstd.NewWriter(nil)
	wide, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, text := range map[string]string{
		"clean": clean, "gzip": gzipped.String(), "zstd": string(zstdPacker.EncodeAll([]byte(clean), nil)), "utf-16": wide,
		"xlsx": workbook(t, false), "xlsx from 1904": workbook(t, true),
		"german":      "Umsätze;;\r\n\r\nBeleg-Nr.;Art.-Nr.;Stück;Einzelpreis (EUR);Datum;Uhrzeit;\r\n1001;0042;2;1.099,50 €;14.03.26;9:05;\r\n1001;Löffel;NULL;4;;;\r\n",
		"empty rival": "INVOICE #|Product ID|Stock Code|QTY|Unit Price|Timestamp\n1001||0042|2|1099.5|1773479100\n1001|NA|Löffel|1|4|1773479100",
		"amazon":      "amazon-order-id\tpurchase-date\tsku\tasin\tquantity\titem-price\n1001\t2026-03-14T10:05:00+01:00\t0042\tB1\t2\t2199\n1001\t2026-03-14T10:05:00+01:00\tLöffel\tB2\t1\t4",
		"json lines":  `{"orderId":1001,"sku":"0042","qty":2,"price":1099.5,"createdAt":"2026-03-14T09:05:00Z"}` + "\n" + `{"orderId":1001,"sku":"Löffel","price":"4"}`,
		"nested json": `{"orders":[{"id":1001,"created_at":"2026-03-14T09:05:00Z","line_items":[{"id":1,"sku":"0042","quantity":2,"price":"1099.50"},{"id":2,"sku":"Löffel","quantity":1,"price":"4"}]}]}`,
	} {
		assert.Equal(t, want, lines(t, text, input.Options{}), name)
	}
	legacy, _ := charmap.Windows1252.NewEncoder().String(strings.Replace(clean, "order_id", "Vorgang", 1))
	assert.Equal(t, want, lines(t, legacy, input.Options{Encoding: "windows-1252", Columns: map[string]string{"order": "vorgang"}}))
}

func TestWhatCounts(t *testing.T) {
	for text, want := range map[string]string{
		"order,sku,financial status\n1,A,voided\n2,A,partially_refunded\n1,B,\n2,B,": "2:A 2:B",
		"order,sku,cancelled at\n1,,2026-01-01\n1,A,\n2,A,":                          "2:A",
		"order,sku,item status\n1,A,Shipped\n1,B,Returned\n1,C,Cancelled":            "1:A",
		"order,sku,status\n1,A,wc-cancelled\n1,B,\n2,A,returned\n2,B,":               "2:B",
		"order,sku,qty,status\n1,A,1,sold\n1,A,-1,returned\n1,B,1,sold":              "1:B",
		"order,sku,qty\n1,A,0.1\n1,A,0.2\n1,A,-0.3\n1,B,0\n1,C,0.5":                  "1:C",
		"order,sku,line,qty\n1,A,1,1\n1,B,2,0\n1,A,1,0\n1,B,2,1":                     "1:B",
		"order,sku,storniert\n1,A,nein\n1,B,ja\n1,4.00638E+12,nein":                  "1:A",
	} {
		read, err := open(t, text, input.Options{}).Group(func(string) bool { return true }, func(*orderfile.Line) {})
		require.NoError(t, err)
		grouped := read.Baskets
		grouped.Builder.Finish(nil, true)
		var got []string
		for order := range uint32(len(grouped.Set.Orders)) {
			for _, product := range grouped.Set.Basket(order) {
				got = append(got, grouped.Set.OrderIDs.At(order)+":"+grouped.Set.Products.At(product))
			}
		}
		assert.Equal(t, want, strings.Join(got, " "), text)
	}
}

func TestLineIdentity(t *testing.T) {
	ids := func(text string) (ids []string) {
		require.NoError(t, open(t, text, input.Options{}).Each(func(l *orderfile.Line) error { ids = append(ids, l.ID()); return nil }))
		return ids
	}
	first := ids("order,sku,qty,date\n1,A,x,2026-01-01\n1,A,1,2026-01-01\n1,A,-1,2026-01-02\n1,A,-1,2026-01-03\n1A,,1,\n11,A,1,\n1,1A,1,")
	assert.Len(t, slices.Compact(slices.Sorted(slices.Values(first))), len(first))
	assert.Equal(t, []string{first[3], first[0], first[1]}, ids("order,sku,qty,date\n1,A,-5,2026-01-03\n1,A,1,2026-02-02\n1,A,7,"))
	many := ids("order,sku\n" + strings.Repeat("1,A\n2,A\n", 5000))
	assert.Len(t, slices.Compact(slices.Sorted(slices.Values(many))), 10_000)
}

func TestAddressesAreNotTakenForCustomerIDs(t *testing.T) {
	var customers []string
	reader := open(t, "order,sku,customer id\n1,A,a@example.org\n2,A,7", input.Options{})
	require.NoError(t, reader.Each(func(line *orderfile.Line) error {
		customers = append(customers, line.Customer)
		return nil
	}))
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
		assert.Equal(t, isProducts, reader.Columns.Of("name") >= 0, rows)
	}
}
