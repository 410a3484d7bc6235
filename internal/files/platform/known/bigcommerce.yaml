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
