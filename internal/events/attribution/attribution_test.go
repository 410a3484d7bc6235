package attribution

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"recs/internal/events/event"
	"recs/internal/lists/basket"
)

// eventOf reads "TYPE HOUR VISIT", then any of a customer as "@ann", a placement as "in:home", an order as "#1",
// "public", "unsigned", and products in capitals. The product is TEA unless some are named.
func eventOf(text string) *event.Event {
	e := &event.Event{Location: event.Location{ID: text}}
	var hour float64
	_, _ = fmt.Sscan(text, &e.Type, &hour, &e.Visit)
	e.Time = int64(hour * 3_600_000)
	e.ProductID = "TEA"
	e.Total = 12
	for _, word := range strings.Fields(text)[3:] {
		switch {
		case word[0] == '@':
			e.CustomerID = word[1:]
		case word[0] == '#':
			e.OrderID = word[1:]
		case strings.HasPrefix(word, "in:"):
			e.Placement = strings.TrimPrefix(word, "in:")
		case word == "public" || word == "unsigned":
			e.PostedAt = 1
			e.Unsigned = word == "unsigned"
		default:
			e.Items = append(e.Items, event.Item{ProductID: word})
			e.ProductID = e.Items[0].ProductID
		}
	}
	return e
}

var creditCases = []struct{ name, events, want string }{
	{
		name:   "the last click before",
		events: "view 1 1 in:a; view 2 1 in:b; view 3 1; cart 4 1; view 5 1 in:c",
		want:   "cart b 0",
	},
	{name: "another product", events: "view 1 1 in:a MUG; purchase 2 1"},
	{name: "another's visit", events: "view 1 1 in:a; purchase 2 2"},
	{
		name:   "seven days",
		events: "view 1 1 in:a @ann; purchase 169 2 @ann; cart 169.001 2 @ann",
		want:   "purchase a 12",
	},
	{name: "a long visit", events: "view 1 1 in:a; purchase 500 1", want: "purchase a 12"},
	{
		name:   "later on another device",
		events: "view 1 1 in:a; view 2 2 in:b @ann; purchase 3 1 @ann",
		want:   "purchase b 12",
	},
	{name: "no times", events: "view 0 1 in:a; view 0 2 in:b @ann; purchase 0 1 @ann", want: "purchase a 12"},
	{
		name:   "a reload",
		events: "view 1 1 in:a; purchase 2 1 #1; view 3 2 in:b; purchase 4 2 #1",
		want:   "purchase a 12",
	},
	{
		name:   "server and page",
		events: "view 1 1 in:a public; purchase 2 9 #1 @ann; purchase 3 1 #1 public",
		want:   "purchase a 12",
	},
	{name: "a total for two", events: "view 1 1 in:a; purchase 2 1 #1 TEA MUG", want: "purchase a 6"},
	{
		name:   "an event for each",
		events: "view 1 1 in:a; purchase 2 1 #1 MUG; purchase 2 1 #1 TEA",
		want:   "purchase a 6",
	},
	{
		name:   "an unsigned click",
		events: "view 1 1 in:a @ann; view 2 1 in:b @ann unsigned; cart 3 1 @ann",
		want:   "cart a 0",
	},
	{name: "an unsigned purchase", events: "view 1 1 in:a @ann; purchase 2 1 @ann unsigned"},
	{
		name:   "all unsigned",
		events: "view 1 1 in:a @ann unsigned; cart 2 1 @ann unsigned; cart 3 2 @ann unsigned",
		want:   "cart a 0",
	},
	{name: "an unsigned report", events: "view 1 2 in:b; purchase 2 2 #1 @ann unsigned; purchase 3 1 #1 @ann"},
	{
		name:   "a guessed order",
		events: "view 1 1 in:a @ann; view 2 2 in:b public; purchase 3 2 #1 public; purchase 4 1 #1 @ann public",
		want:   "purchase a 12",
	},
	{name: "an added product", events: "view 1 1 in:a @ann; purchase 2 1 #1 @ann MUG; purchase 3 2 #1 public TEA"},
}

func TestWhatIsCreditedInAnyOrderAndHoweverOftenItArrives(t *testing.T) {
	random := rand.New(rand.NewPCG(17, 0))
	for _, c := range creditCases {
		texts := slices.Repeat(strings.Split(c.events, "; "), 2)
		for range 20 {
			random.Shuffle(len(texts), func(i, j int) { texts[i], texts[j] = texts[j], texts[i] })
			book := NewBook()
			for _, text := range texts {
				book.Add(eventOf(text))
			}
			var got []string
			for _, credit := range book.Credits() {
				got = append(got, fmt.Sprintf("%s %s %v", credit.Type, credit.Placement, credit.Revenue))
			}
			assert.Equal(t, c.want, strings.Join(got, "; "), c.name)
		}
	}
}

func TestImportedLinesGiveTheRevenue(t *testing.T) {
	priced := func(line basket.Line) Line { return Line{Line: line, Price: 4, HasPrice: true, Currency: "GBP"} }
	three := priced(basket.Line{Product: "TEA", Quantity: 3})
	cases := []struct {
		name  string
		order []Line
		want  string
	}{
		{name: "not imported", want: "10 EUR"},
		{name: "sold", order: []Line{three, priced(basket.Line{Product: "MUG", Quantity: 1})}, want: "12 GBP"},
		{
			name:  "returned at no price",
			order: []Line{three, {Line: basket.Line{Product: "TEA", Quantity: -1}}},
			want:  "8 GBP",
		},
		{
			name:  "a credit note",
			order: []Line{priced(basket.Line{Product: "TEA", Quantity: 3, Credited: 2})},
			want:  "4 GBP",
		},
		{
			name:  "a larger note",
			order: []Line{priced(basket.Line{Product: "TEA", Quantity: 3, Credited: 9})},
			want:  "0 GBP",
		},
		{
			name:  "a cancelled line",
			order: []Line{priced(basket.Line{Product: "TEA", Quantity: 3, Cancelled: true})},
			want:  "0 EUR",
		},
		{
			name:  "a voided order",
			order: []Line{three, {Line: basket.Line{Product: "MUG", OrderCancelled: true}}},
			want:  "0 EUR",
		},
		{name: "no prices", order: []Line{{Line: basket.Line{Product: "TEA", Quantity: 3}}}, want: "15 EUR"},
	}
	for _, c := range cases {
		credit := Credit{Product: "TEA", Quantity: 2, Revenue: 10, Currency: "EUR"}
		credit.Reprice(c.order)
		assert.Equal(t, c.want, fmt.Sprint(credit.Revenue, " ", credit.Currency), c.name)
	}
}
