name: WooCommerce
orders:
  # The plugin Advanced Order Export. "Item #" is a line's place in its order.
  - signature: [Order Number, "Item #", SKU]
    columns:
      order: Order Number
      product: [SKU, Product Id, Item Name, Name]
      line: "Item #"
      name: Name
