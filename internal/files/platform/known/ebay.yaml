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
products:
  # Seller Hub's report of active listings. Each variation has a row with its listing's number.
  - &listings
    signature: [Item number, Title, Available quantity]
    columns:
      product: [Item number, Item ID]
      price: [Current price, Start price, Price]
      category: [eBay category 1 name, Category name, Category Leaf Name]
  - {<<: *listings, signature: [Item number, Title, Custom label (SKU)]}
  # File Exchange's report.
  - {<<: *listings, signature: [Item ID, Item Title, Quantity Available]}
