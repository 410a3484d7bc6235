name: Magento
orders:
  # The REST API. A configurable product's line is followed by one for its variant, with the same SKU and no price.
  - signature: [increment_id, lineitem sku, lineitem qty_ordered]
    columns:
      order: increment_id
      product: lineitem sku
      part_of: lineitem parent_item_id
      date: created_at
      price: lineitem price
      discount: lineitem discount_amount
      category: []
      order_status: state
    values:
      # An order is closed once it has been refunded in full.
      order_status: {closed: refunded, payment_review: pending}
  # The table sales_order_item.
  - signature: [item_id, order_id, parent_item_id, sku, qty_ordered]
    columns:
      part_of: parent_item_id
      price: price
      discount: discount_amount
      category: []
    values:
      part_of: {"0": ""}
