package sample

// department is a category of the sample shop, and the things that it sells.
type department struct {
	name, family string
	things       []string
	finishes     []string
	price        float64
}

var (
	colours = []string{"Sage", "Charcoal", "Ivory", "Navy", "Terracotta", "Mustard", "Slate", "Rose"}
	metals  = []string{"Steel", "Copper", "Cast Iron", "Enamel", "Brass", "Oak"}
	blends  = []string{"Highland", "Morning", "Smoky", "Golden", "Organic", "Winter"}

	departments = []department{
		{"Coffee", "Kitchen", []string{"Coffee Grinder", "Pour-Over Dripper", "French Press", "Milk Jug", "Gooseneck Kettle"}, metals, 32},
		{"Tea", "Pantry", []string{"Green Tea", "Breakfast Tea", "Chai", "Herbal Infusion", "Honey"}, blends, 7},
		{"Tableware", "Kitchen", []string{"Mug", "Teapot", "Dinner Plate", "Cereal Bowl", "Serving Dish"}, colours, 16},
		{"Cookware", "Kitchen", []string{"Frying Pan", "Saucepan", "Casserole", "Spatula", "Chef's Knife"}, metals, 44},
		{"Baking", "Kitchen", []string{"Loaf Tin", "Mixing Bowl", "Rolling Pin", "Whisk", "Cooling Rack"}, metals, 14},
		{"Bedding", "Home", []string{"Duvet Cover", "Pillowcase", "Fitted Sheet", "Wool Throw", "Cushion"}, colours, 38},
		{"Bathroom", "Home", []string{"Bath Towel", "Hand Towel", "Bath Mat", "Soap Dish", "Bathrobe"}, colours, 19},
		{"Lighting", "Home", []string{"Table Lamp", "Lantern", "Candle Holder", "Pendant Shade", "Reading Light"}, metals, 41},
		{"Gardening", "Outdoors", []string{"Watering Can", "Trowel", "Plant Pot", "Pruning Shears", "Seed Tray"}, metals, 18},
		{"Camping", "Outdoors", []string{"Flask", "Daypack", "Picnic Blanket", "Camp Stool", "Water Bottle"}, colours, 29},
		{"Stationery", "Office", []string{"Notebook", "Fountain Pen", "Desk Pad", "Pencil Case", "Weekly Planner"}, colours, 12},
		{"Coffee Beans", "Pantry", []string{"Espresso Beans", "Filter Roast", "Decaf Beans", "Cold Brew Pack", "Drinking Chocolate"}, blends, 11},
	}

	shopWords = [2][]string{
		{"Harbour", "Linden", "Juniper", "Northfield", "Millbrook", "Fern"},
		{"Goods", "Supply", "Workshop", "Trading"},
	}
	unstocked = []string{"air fryer", "teapott", "gift card", "expresso machine", "yoga mat", "duvet 240x220", "rice cooker", "cofee grinder", "dog bed"}
	sorts     = []string{"price_asc", "rating", "newest", "price_desc"}
	facets    = [][2]string{{"price", "under 25"}, {"colour", "Sage"}, {"in_stock", "yes"}, {"colour", "Navy"}, {"material", "Steel"}, {"rating", "4+"}}
)
