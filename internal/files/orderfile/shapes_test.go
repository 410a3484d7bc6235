package orderfile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/base/advice"
	"recs/internal/files/input"
	"recs/internal/files/orderfile"
	"recs/internal/files/platform"
)

// understood spells the baskets of a file, with a mark for each rejected row, and gives its summary.
func understood(t *testing.T, text string, options input.Options) (string, *orderfile.Summary) {
	t.Helper()
	reader := open(t, text, options)
	var tally orderfile.Tally
	var spelt strings.Builder
	var order string
	require.NoError(t, reader.Each(func(line *orderfile.Line) error {
		if line.Err != nil {
			fmt.Fprintf(&spelt, " !%d", line.Row.Line)
			return nil
		}
		tally.Note(line)
		if line.Cancelled || line.OrderCancelled {
			return nil
		}
		separator := "+"
		if line.Order != order {
			separator = " "
		}
		spelt.WriteString(separator + line.Product)
		order = line.Order
		return nil
	}))
	return strings.TrimSpace(spelt.String()), tally.Summary(reader.PassedOver())
}

func basketsOf(t *testing.T, text string, options input.Options) string {
	t.Helper()
	baskets, _ := understood(t, text, options)
	return baskets
}

func refusal(t *testing.T, text string) string {
	t.Helper()
	_, err := orderfile.Open(fileOf(t, text), input.Options{})
	require.Error(t, err, text)
	return advice.Word(err, advice.AsFlag)
}

func TestEveryShapeGivesTheSameBaskets(t *testing.T) {
	for name, text := range map[string]string{
		"rows that continue":   "order,date,sku\n1,2026-01-20,A\n,,B\n2,2026-01-21,C",
		"a row of totals":      "order,sku,qty\n1,A,1\n1,B,1\n2,C,1\nTotal,,3",
		"totals by the sku":    "order,sku,qty\n1,A,1\n1,B,1\n2,C,1\n,Grand Total,3",
		"subtotals":            "order,sku,qty\n1,A,1\n1,B,1\n1 Total,,2\n2,C,1\n2 Total,,1",
		"sums without a label": "order,sku,qty\n1,A,1\n1,B,1\n2,C,1\n,,3",
		"a note":               "order,sku,qty\n1,A,1\n1,B,1\n2,C,1\nExported on Monday",
		"rows for each order":  "order,sku,total\n1,,9\n1,A,4\n1,B,5\n2,,3\n2,C,3",
		"numbered products":    "order,item 1,item 2\n1,A,B\n2,C,",
		"numbered groups":      "order,sku_1,qty_1,sku_2,qty_2\n1,A,1,B,2\n2,C,1,,",
		"keyed text":           "order,line_item_1,line_item_2\n1,sku:A|name:x | y,sku:B|name:z\n2,sku:C|name:w,",
		"a list":               "order,products\n1,\"A, B\"\n2,C",
		"a list in brackets":   "order,product\n1,\"['A', 'B']\"\n2,['C']\n3,[]",
		"JSON in a cell":       "order\titems\n1\t[{\"sku\":\"A\"},{\"sku\":\"B\"}]\n2\t[{\"sku\":\"C\"}]",
		"any array": `{"order_id":1,"taxes":[{"name":"VAT"}],"cart":[{"sku":"A"},{"sku":"B"}]}` + "\n" +
			`{"order_id":2,"cart":[{"sku":"C"}]}`,
		"wrapped orders": `{"order":{"id":1,"line_items":[{"sku":"A"},{"sku":"B"}]}}` + "\n" +
			`{"order":{"id":2,"line_items":[{"sku":"C"}]}}` + "\n" + `{"order":{"id":3,"line_items":[]}}`,
		"a search's hits": `{"_index":"x","_source":{"order_id":1,"products":[{"sku":"A"},{"sku":"B"}]}}` + "\n" +
			`{"_index":"x","_source":{"order_id":2,"products":[{"sku":"C"}]}}`,
		"GraphQL": `{"node":{"id":1,"lineItems":{"edges":[{"node":{"sku":"A","quantity":1}},{"node":{"sku":"B"}}]}}}` +
			"\n" + `{"node":{"id":2,"lineItems":{"edges":[{"node":{"sku":"C","quantity":1}}]}}}`,
		"a line's place":       "order,Item #,Item Name\n1,1,A\n1,2,B\n2,1,C",
		"a line's transaction": "Transaction ID,Receipt,sku\n7,1,A\n8,1,B\n9,2,C",
		"some SKUs":            "order,sku,product name\n1,A,x\n1,,B\n2,NULL,C",
	} {
		assert.Equal(t, "A+B C", basketsOf(t, text, input.Options{}), name)
	}
}

func TestAQuantityInAListIsNoPartOfTheProduct(t *testing.T) {
	const text = "order,items\n1,\"2x Mug, Tea x 3\"\n2,\"4 x 6 Frame, Mat 4 x 6, Model X 3\""
	assert.Equal(t, "Mug+Tea 4 x 6 Frame+Mat 4 x 6+Model X 3", basketsOf(t, text, input.Options{}))
	quantityOf := func(line *orderfile.Line) float64 { return line.Quantity }
	quantities := collect(t, open(t, text, input.Options{}), quantityOf)
	assert.Equal(t, []float64{2, 3, 1, 1, 1}, quantities)
}

func TestARowThatHasLostAValueIsRejectedAndNotExplainedAway(t *testing.T) {
	for text, want := range map[string]string{
		"order,sku\n1,A\n1,B\n,C":                                           "A+B !4",
		"order,sku,date\n1,A,2026-01-20\n,B,2026-01-21":                     "A !3",
		"order,sku\n1,A\n2,B\n,C":                                           "A B !4",
		"order,sku,date\n1,A,2026-01-20\n,B,2026-01-20\n,C,\n,D,2026-01-21": "A+B+C !5",
		"order,sku\n1,\n1,A\n2,B\n2,C\n3,\n3,D":                             "!2 A B+C !6 D",
		"order,sku\n1,A\n1,B\nNULL,C":                                       "A+B !4",
		"recs_reason,order,sku\nx,1,A\nx,,B":                                "A !3",
		"order,sku,qty\n1,A,1\n1,B,1\n2":                                    "A+B !4",
	} {
		assert.Equal(t, want, basketsOf(t, text, input.Options{}), text)
	}
}

func TestRefusalsNameTheWayOut(t *testing.T) {
	for text, want := range map[string]string{
		"tea,milk,sugar\ntea,milk":                           "--layout baskets",
		"Item 1,Item 2\ntea,milk":                            "--layout baskets",
		"Member No,Date,sku\n1,2026-01-20,A":                 "--column 'order=Member No+Date'",
		"order,Items\n1,2\n2,1":                              "found no product column",
		"order,Item #\n1,1\n1,2\n2,1":                        `"Item #" only counts the lines of each order`,
		"order,name\n1,Ann Lee\n1,Ann Lee\n2,Bo Kim":         "found no product column",
		"transaction_id,timestamp,sku\n" + perLine(40, 2, 3): "--column order=timestamp, or else",
	} {
		assert.Contains(t, refusal(t, text), want)
	}
}

func TestABareNameIsTheProductOnlyIfItsValuesShowIt(t *testing.T) {
	for _, header := range []string{"order,name\n", "order,description\n"} {
		assert.Equal(t, "A+B A+C", basketsOf(t, header+"1,A\n1,B\n2,A\n2,C", input.Options{}))

		const guests = "1,Ann Lee\n1,Bo Kim\n2,Cy Dunn\n2,Di Fox"
		assert.Contains(t, refusal(t, header+guests), "--column product=NAME")
		const payers = "1,Paid by Ann Lee\n2,Paid by Bo Kim\n3,Paid by Ann Lee"
		assert.Contains(t, refusal(t, header+payers), "--column product=NAME")
	}
	assert.Equal(t, "A B", basketsOf(t, "order,product description\n1,A\n2,B", input.Options{}))
}

// perLine gives rows with an id each, of which so many in a row share a moment.
func perLine(rows, together, products int) string {
	var text strings.Builder
	for row := range rows {
		fmt.Fprintf(&text, "%d,2026-01-20 10:%02d:05,P%d\n", row, row/together, row%products)
	}
	return text.String()
}

func TestSalesOfOneLineEachAreNotRefused(t *testing.T) {
	_, summary := understood(t, "transaction_id,timestamp,sku\n"+perLine(40, 1, 3), input.Options{})
	assert.Equal(t, 40, summary.Orders)
}

func TestAnOrderOfSeveralColumnsDoesNotNameItsCustomer(t *testing.T) {
	const text = "customer id,date,sku\nann,2026-01-20,A\nann,2026-01-20,B\nann,2026-01-21,C\n,2026-01-21,D"
	options := input.Options{Columns: map[string]string{"order": "Customer ID + date"}}
	assert.Equal(t, "A+B C !5", basketsOf(t, text, options))
	line := collect(t, open(t, text, options), func(line *orderfile.Line) orderfile.Line { return *line })[0]
	assert.Equal(t, "ann", line.Customer)
	assert.NotContains(t, line.Order, "ann")
}

func TestBasketsOnLines(t *testing.T) {
	options := input.Options{Layout: input.BasketsLayout}
	for text, want := range map[string]string{
		"A,B\nC\n\nA,B":                "A+B C A+B",
		"A;B;\r\nC;NA;\r\n":            "A+B C",
		"Item(s),Item 1,Item 2\n2,A,B": "A+B",
		"0,1,2\nA,B,C":                 "A+B+C",
		"10 20 30\n20":                 "10+20+30 20",
		"green tea\nblack tea,red mug": "green tea black tea+red mug",
	} {
		assert.Equal(t, want, basketsOf(t, text, options), text)
	}

	ids := func(text string) []string { return collect(t, open(t, text, options), (*orderfile.Line).ID) }
	assert.Equal(t, ids("A,B\nC"), ids("A,B\nC\nD")[:3], "a file that has grown")
	assert.NotContains(t, ids("E\nC"), ids("A,B\nC")[2], "another file")
}

func TestAnOperatorsPlatformGoesFirst(t *testing.T) {
	exports, err := platform.Parse([]byte(`
name: Till
orders:
  - signature: [Name, Code]
    columns: {order: Slip, product: [Code, Name], status: Flag}
    patterns: {product: '^x-(.*)'}
    values: {status: {V: cancelled, N: sold}}
`))
	require.NoError(t, err)
	const text = "Slip,Name,Code,Flag,Lineitem sku\n1,Mug,x-A,N,q\n1,B,,N,q\n2,Tea,C,v,q"
	assert.Equal(t, "A+B", basketsOf(t, text, input.Options{Exports: exports}))
}

func FuzzOpen(f *testing.F) {
	f.Add("order,line_item_1,line_item_2\n1,sku:A|quantity:2,\"{\"\"sku\"\":1}\"", false)
	f.Add("Order ID,Product Details\n1,\"Product ID: 1, Product Qty: 2|Product ID: 2\"", false)
	f.Add("order,sku,qty,price,amount,discount\n1,A,2,3,6,10%\n,B,,,,\nTotal,,,,6,", false)
	f.Add(`{"node":{"order_id":1,"a":{"b":[{"node":{"sku":"A"}}]}}}`, false)
	f.Add("Item(s),Item 1\n1,A\n1 2", true)
	f.Fuzz(func(t *testing.T, text string, asBaskets bool) {
		var options input.Options
		if asBaskets {
			options.Layout = input.BasketsLayout
		}
		reader, err := orderfile.Open(fileOf(t, text), options)
		if err != nil {
			return
		}
		_ = reader.Each(func(line *orderfile.Line) error {
			require.True(t, line.Err != nil || line.Order != "" && line.Product != "")
			return nil
		})
	})
}

func TestRecipientsAreNoProducts(t *testing.T) {
	const text = `{"order_id":1,"recipients":[{"name":"Ann Lee","quantity":1},{"name":"Bo Kim","quantity":2}]}`
	assert.Contains(t, refusal(t, text), "found no product column")
}
