package sample

import "slices"

// department is a category of the sample shop, and what it sells.
type department struct {
	name, family string
	// nouns are the products of one set.
	nouns      [setSize]string
	finishes   []string
	usualPrice float64
}

var (
	colours = []string{"Sage", "Charcoal", "Ivory", "Navy", "Terracotta", "Mustard", "Slate", "Rose"}
	metals  = []string{"Steel", "Copper", "Cast Iron", "Enamel", "Brass", "Oak"}
	blends  = []string{"Highland", "Morning", "Smoky", "Golden", "Organic", "Winter"}
)

var departments = []department{
	{
		name: "Coffee", family: "Kitchen", finishes: metals, usualPrice: 32,
		nouns: [setSize]string{
			"Coffee Grinder", "Pour-Over Dripper", "French Press", "Milk Jug", "Gooseneck Kettle",
		},
	},
	{
		name: "Tea", family: "Pantry", finishes: blends, usualPrice: 7,
		nouns: [setSize]string{"Green Tea", "Breakfast Tea", "Chai", "Herbal Infusion", "Honey"},
	},
	{
		name: "Tableware", family: "Kitchen", finishes: colours, usualPrice: 16,
		nouns: [setSize]string{"Mug", "Teapot", "Dinner Plate", "Cereal Bowl", "Serving Dish"},
	},
	{
		name: "Cookware", family: "Kitchen", finishes: metals, usualPrice: 44,
		nouns: [setSize]string{"Frying Pan", "Saucepan", "Casserole", "Spatula", "Chef's Knife"},
	},
	{
		name: "Baking", family: "Kitchen", finishes: metals, usualPrice: 14,
		nouns: [setSize]string{"Loaf Tin", "Mixing Bowl", "Rolling Pin", "Whisk", "Cooling Rack"},
	},
	{
		name: "Bedding", family: "Home", finishes: colours, usualPrice: 38,
		nouns: [setSize]string{"Duvet Cover", "Pillowcase", "Fitted Sheet", "Wool Throw", "Cushion"},
	},
	{
		name: "Bathroom", family: "Home", finishes: colours, usualPrice: 19,
		nouns: [setSize]string{"Bath Towel", "Hand Towel", "Bath Mat", "Soap Dish", "Bathrobe"},
	},
	{
		name: "Lighting", family: "Home", finishes: metals, usualPrice: 41,
		nouns: [setSize]string{"Table Lamp", "Lantern", "Candle Holder", "Pendant Shade", "Reading Light"},
	},
	{
		name: "Gardening", family: "Outdoors", finishes: metals, usualPrice: 18,
		nouns: [setSize]string{"Watering Can", "Trowel", "Plant Pot", "Pruning Shears", "Seed Tray"},
	},
	{
		name: "Camping", family: "Outdoors", finishes: colours, usualPrice: 29,
		nouns: [setSize]string{"Flask", "Daypack", "Picnic Blanket", "Camp Stool", "Water Bottle"},
	},
	{
		name: "Stationery", family: "Office", finishes: colours, usualPrice: 12,
		nouns: [setSize]string{"Notebook", "Fountain Pen", "Desk Pad", "Pencil Case", "Weekly Planner"},
	},
	{
		name: "Coffee Beans", family: "Pantry", finishes: blends, usualPrice: 11,
		nouns: [setSize]string{
			"Espresso Beans", "Filter Roast", "Decaf Beans", "Cold Brew Pack", "Drinking Chocolate",
		},
	},
}

// A seller's name is a place and a trade.
var (
	sellerPlaces = []string{"Harbour", "Linden", "Juniper", "Northfield", "Millbrook", "Fern"}
	sellerTrades = []string{"Goods", "Supply", "Workshop", "Trading"}
)

type filter struct {
	field, value string
}

// failingQuery is one whose results, if it has any, nobody clicks.
type failingQuery struct {
	query string
	hits  int
	// next is the noun that people then search for, if there is one.
	next string
}

// badlyRankedQuery has what people want on its second page.
const badlyRankedQuery = "mug"

// firstProductCalled is the number of the first product with a noun.
func firstProductCalled(noun string) int {
	for number, department := range departments {
		place := slices.Index(department.nouns[:], noun)
		if place >= 0 {
			return number*setSize + place
		}
	}
	return 0
}

// In each of these the commonest comes first.
var (
	failingQueries = []failingQuery{
		{query: "air fryer", next: "Frying Pan"},
		{query: "teapott", next: "Teapot"},
		{query: "gift", hits: 31},
		{query: "expresso machine", next: "French Press"},
		{query: "thermos", next: "Flask"},
		{query: "blanket for sofa", hits: 8, next: "Wool Throw"},
		{query: "duvet 240x220", next: "Duvet Cover"},
		{query: "cofee grinder", next: "Coffee Grinder"},
		{query: "yoga mat"},
		{query: "dog bed"},
	}
	sortOrders = []string{"price_asc", "rating", "newest", "price_desc"}
	filters    = []filter{
		{field: "price", value: "under 25"},
		{field: "colour", value: "Sage"},
		{field: "in_stock", value: "yes"},
		{field: "colour", value: "Navy"},
		{field: "material", value: "Steel"},
		{field: "rating", value: "4+"},
	}
)
