name: Square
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
