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
products:
  # System > Export. A store view's row repeats its product's SKU. A product made of others has no stock of its own.
  - &csv
    signature: [sku, product_online]
    columns: &columns
      product: sku
      variants: configurable_variations
      available: is_in_stock
      tracked: [product_type, _type, manage_stock]
      status: [product_online, status]
      visible: visibility
    values:
      tracked: &types {simple: "", virtual: "", downloadable: "", configurable: "no", grouped: "no", bundle: "no"}
      status: &statuses {"2": disabled}
      visible: &visibilities {"1": hidden, Not Visible Individually: hidden}
  - {<<: *csv, signature: [sku, attribute_set_code]}
  # Magento 1 gives each further category, image or option of a product a row with no SKU.
  - signature: [sku, _attribute_set, _type]
    columns: {<<: *columns, row_type: sku}
    values: {tracked: *types, status: *statuses, visible: *visibilities, row_type: {"": other}}
  # The REST API. Only the answer for one product has its stock.
  - signature: [id, sku, type_id, visibility]
    columns:
      product: sku
      key: id
      variants: extension_attributes.configurable_product_links
      available: extension_attributes.stock_item.is_in_stock
      stock: extension_attributes.stock_item.qty
      tracked: [type_id, extension_attributes.stock_item.manage_stock]
      backorder: extension_attributes.stock_item.backorders
      status: status
      visible: visibility
    values:
      tracked: *types
      status: *statuses
      visible: *visibilities
