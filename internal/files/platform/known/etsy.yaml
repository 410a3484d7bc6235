name: Etsy
orders:
  # Sold order items. A transaction is a line, and "Discount Amount" is the whole order's.
  - signature: [Sale Date, Listing ID, Transaction ID, Order ID]
    columns:
      order: Order ID
      product: [SKU, Listing ID]
      date: Sale Date
      price: Price
      discount: []
    month_first: true
products:
  # Download Data > Currently for sale listings. SKU lists those of all the variations, and there is no listing id.
  - signature: [TITLE, CURRENCY_CODE, QUANTITY, TAGS, MATERIALS]
    columns:
      product: [SKU, LISTING_ID]
      variants: SKU
  # The Open API. The user is the shop's owner.
  - signature: [listing_id, title, state, quantity]
    columns:
      product: [skus, sku, listing_id]
      variants: [skus, sku]
      category: taxonomy_id
      seller: [shop_id, user_id]
      status: state
    values:
      status: {edit: inactive}
