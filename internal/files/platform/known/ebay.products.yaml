name: eBay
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
