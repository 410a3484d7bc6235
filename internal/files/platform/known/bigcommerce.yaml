name: BigCommerce
orders:
  # The default export, once its column "Product Details" is spread out. 0 stands for a guest, and for a custom product.
  - signature: [Order ID, lineitem product sku, lineitem product qty]
    columns:
      order: Order ID
      product: [lineitem product sku, lineitem product id, lineitem product name]
      price: lineitem product unit price
      customer: Customer ID
    values:
      product: {"0": ""}
      customer: {"0": ""}
  # The REST API, with each order's products put into it.
  - signature: [id, status_id, lineitem sku, lineitem price_ex_tax, lineitem product_id]
    columns:
      order: id
      product: [lineitem sku, lineitem product_id, lineitem name]
      price: lineitem price_ex_tax
      customer: customer_id
    values:
      product: {"0": ""}
      customer: {"0": ""}
products:
  # The modern CSV. Variants and images have rows of their own, under their product's.
  - &modern
    signature: [Item, ID, Name, SKU, Inventory Tracking]
    columns:
      product: [SKU, ID]
      row_type: Item
      tracked: Inventory Tracking
    values:
      row_type: {Variant: variant, Image: other, Video: other}
      tracked: &tracking {none: "no"}
  - {<<: *modern, signature: [Item, ID, Name, SKU, Is Visible]}
  # The legacy CSV, from the template Bulk Edit.
  - signature: [Item Type, Product Name, Product Code/SKU]
    columns:
      product: [Product Code/SKU, Product ID]
      row_type: Item Type
      stock: Current Stock Level
      tracked: Track Inventory
      active: Allow Purchases?
      visible: Product Visible?
    values:
      row_type: {SKU: variant, Rule: other}
      tracked: *tracking
  # The legacy CSV, from the default template.
  - signature: [Product ID, Code, Product Inventoried]
    columns:
      product: [Code, Product ID]
      price: [Calculated Price, Price]
      tracked: Product Inventoried
      active: Allow Purchases
      visible: Product Visible
  # The REST API, with or without include=variants.
  - signature: [id, sku, inventory_tracking, inventory_level]
    columns:
      product: [variants.sku, sku, id]
      price: [variants.price, price]
      stock: [variants.inventory_level, inventory_level]
      product_stock: inventory_level
      tracked: inventory_tracking
      discontinued: variants.purchasing_disabled
    values:
      tracked: *tracking
