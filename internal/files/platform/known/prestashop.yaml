name: PrestaShop
orders:
  # The web service, with output_format=JSON and display=full. Prices have their reductions taken off.
  - signature: [id, current_state, lineitem product_id, lineitem product_quantity]
    columns:
      order: id
      product: lineitem product_id
      price: [lineitem unit_price_tax_excl, lineitem product_price]
      date: date_add
      order_status: current_state
    values: &states
      # The states that a shop is installed with. One that it has added is reported by its number.
      order_status: {"1": pending, "2": paid, "3": processing, "4": shipped, "5": delivered, "6": cancelled,
        "7": refunded, "8": failed, "9": paid, "10": pending, "11": paid, "12": pending, "13": pending}
  # The table order_detail, perhaps joined with orders.
  - signature: [id_order, product_id, product_quantity]
    columns:
      order: id_order
      product: product_id
      price: [unit_price_tax_excl, product_price]
      date: date_add
      discount: []
      order_status: current_state
    values: *states
