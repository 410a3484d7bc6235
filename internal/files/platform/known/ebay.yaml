name: eBay
orders:
  # Seller Hub's report of orders. An order of several items begins with a row for the whole.
  - signature: [Sales Record Number, Item Number, Sold For]
    columns:
      order: [Order Number, Sales Record Number]
      product: Item Number
      name: Item Title
      price: Sold For
      total: []
      date: Sale Date
    order_rows: true
