name: Shopify
orders:
  # The admin's CSV. "Name" is the order's.
  - signature: [Name, Lineitem sku]
    columns:
      order: Name
      product: [Lineitem sku, Lineitem name]
  # The REST API, and any other orders that have an id and hold their lines.
  - signature: [id, lineitem sku]
    columns:
      order: id
      product: [lineitem sku, lineitem product_id, lineitem name, lineitem title]
