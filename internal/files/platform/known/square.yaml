name: Square
orders:
  # The detail of item sales. A refund is a negative line, and "Net Sales" is after discounts and before tax.
  - signature: [Item, Qty, Price Point Name, Net Sales, Transaction ID]
    columns:
      order: Transaction ID
      product: [SKU, Item]
      name: Item
      total: Net Sales
      price: []
      discount: []
products:
  # The item library, which has a row for each variation, and a "Current Quantity" for each location.
  - signature: [Token, Item Name, Variation Name]
    columns:
      product: [SKU, Item Name]
      category: [Category, Categories, Reporting Category]
      price: Price
      visible: [Square Online Item Visibility, Visibility]
    values:
      price: {variable: ""}
