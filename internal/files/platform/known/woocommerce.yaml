name: WooCommerce
orders:
  # The plugin Advanced Order Export. "Item #" is a line's place in its order.
  - signature: [Order Number, "Item #", SKU]
    columns:
      order: Order Number
      product: [SKU, Product Id, Item Name, Name]
      line: "Item #"
      name: Name
  # The REST API. 0 stands for a guest, and for a product that was deleted.
  - signature: [id, date_created, lineitem sku, lineitem product_id]
    columns:
      order: id
      product: [lineitem sku, lineitem product_id, lineitem name]
      customer: customer_id
    values: &zero
      product: {"0": ""}
      customer: {"0": ""}
  # WebToffee's and SkyVerge's exports, once the columns that hold an order's lines are spread out.
  - signature: [order_id, packed line_item_1, lineitem sku]
    columns: &spread
      order: order_id
      product: [lineitem sku, lineitem product_id, lineitem id, lineitem name]
      line: recs_line
      total: lineitem total
      customer: customer_id
    values: *zero
  - signature: [order_id, packed Product Item 1 SKU]
    columns: *spread
    values: *zero
  - signature: [order_id, order_total, packed line_items, lineitem sku]
    columns: *spread
    values: *zero
