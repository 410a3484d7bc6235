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
products:
  # The admin's CSV. An empty tracker means that stock is not tracked.
  - &csv
    signature: [Handle, Variant SKU]
    columns:
      product: [Variant SKU, Handle]
      handle: Handle
      category: Type
      stock: Variant Inventory Qty
      tracked: Variant Inventory Tracker
      backorder: Variant Inventory Policy
    values:
      tracked: {"": "no"}
  - <<: *csv
    signature: [Handle, Title, Variant Price]
  # The same with its newer headers.
  - signature: [URL handle, Title]
    columns:
      product: [SKU, URL handle]
      handle: URL handle
      published: Published on online store
      tracked: Inventory tracker
    values:
      tracked: {"": "no"}
  # The REST API, and a storefront's products.json.
  - &json
    signature: [id, handle, variants.sku]
    columns:
      product: [variants.sku, id]
      price: variants.price
      available: variants.available
      stock: variants.inventory_quantity
      tracked: variants.inventory_management
      backorder: variants.inventory_policy
      published: published_at
    values:
      tracked: {"": "no"}
      published: {"": "no"}
  - <<: *json
    signature: [id, title, variants.sku, variants.inventory_quantity]
