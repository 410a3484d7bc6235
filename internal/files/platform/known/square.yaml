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
