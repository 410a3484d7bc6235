name: Odoo
orders:
  # Sales orders with their lines. A product is shown as "[REFERENCE] Name", or by its name alone.
  - signature: [Order Reference, Order Lines/Product]
    columns:
      order: Order Reference
      product: Order Lines/Product
      name: Order Lines/Product
      quantity: Order Lines/Quantity
      price: Order Lines/Unit Price
      discount_rate: Order Lines/Discount (%)
      total: []
      status: Status
    patterns: &shown
      product: '^\[(.+?)\]'
      name: '^\[.+?\] (.+)'
    values: &quotations
      status: {quotation: draft, quotation sent: draft, sent: draft, sales order: sold, sale: sold, locked: sold}
  # The same, exported so that it can be imported.
  - signature: [name, order_line/product_id]
    columns:
      order: name
      product: order_line/product_id
      name: order_line/product_id
      quantity: order_line/product_uom_qty
      price: order_line/price_unit
      discount_rate: order_line/discount
      total: []
      status: state
    patterns: *shown
    values: *quotations
  # Order lines, with the external ids of their orders and products.
  - signature: [order_id/id, product_id/id]
    columns:
      order: order_id/id
      product: product_id/id
      name: name
      discount_rate: discount
      status: state
    patterns:
      name: '^\[.+?\] (.+)'
    values: *quotations
