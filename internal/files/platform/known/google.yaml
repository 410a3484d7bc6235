name: Google Merchant
products:
  # A feed as text, RSS or Atom. Its id is the shop's, where its gtin is the maker's.
  - &feed
    signature: [id, title, link, availability]
    columns:
      product: [product_id, sku, id]
      category: [category_id, category, product_type, google_product_category]
  - {<<: *feed, signature: [id, title, image_link]}
  - {<<: *feed, signature: [id, title, gtin, availability]}
  # Text whose headers keep the prefix of the XML.
  - signature: ["g:id", "g:price"]
    columns:
      product: "g:id"
      name: ["g:title", title]
      category: ["g:product_type", "g:google_product_category"]
      parent: "g:item_group_id"
      price: "g:price"
      available: "g:availability"
  # The Retail API's products, whose "name" is that of the resource.
  - signature: [id, title, priceInfo.price]
    columns:
      product: id
      name: title
      price: priceInfo.price
