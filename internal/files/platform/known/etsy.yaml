name: Etsy
orders:
  # Sold order items. A transaction is a line, and "Discount Amount" is the whole order's.
  - signature: [Sale Date, Listing ID, Transaction ID, Order ID]
    columns:
      order: Order ID
      product: [SKU, Listing ID]
      date: Sale Date
      price: Price
      discount: []
    month_first: true
