name: Magento
products:
  # System > Export. A store view's row repeats its product's SKU. A product made of others has no stock of its own.
  - &csv
    signature: [sku, product_online]
    columns:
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
  - {<<: *csv, signature: [sku, _attribute_set, _type]}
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
