name: Amazon
orders:
  # The report of all orders. In both reports, item-price is for the whole line, and before its discount.
  - signature: [amazon-order-id, sku]
    columns:
      order: amazon-order-id
      product: [sku, asin]
      total: item-price
      price: []
      discount: item-promotion-discount
  # The order report.
  - signature: [order-id, order-item-id, sku, quantity-purchased]
    columns:
      order: order-id
      product: sku
      total: item-price
      price: []
      discount: item-promotion-discount
