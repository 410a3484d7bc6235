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
products:
  # A list's export, with labels in the user's language or with the fields' own names.
  - &list
    signature: [Internal Reference, Sales Price]
    columns:
      product: [Internal Reference, default_code, Referencia interna, Référence interne, Riferimento interno,
                Interne referentie, Interne Referenz, Name, Nombre, Nom, Nome, Naam, Display Name, display_name]
      name: [Name, Nombre, Nom, Nome, Naam, Display Name, display_name]
      category: [Product Category, categ_id, categ_id/name, Categoría de producto, Catégorie de produits,
                 Catégorie d'article, Categoria de Produtos, Categoria prodotto, Productcategorie]
      price: [Sales Price, list_price, lst_price, Public Price, Precio de venta, Prix de vente, Preço de venda,
              Prezzo di vendita, Verkoopprijs, Verkaufspreis]
      stock: [Quantity On Hand, qty_available, On Hand, Cantidad a mano, Cantidad real, Quantité en stock,
              Quantidade em mãos, Quantità disponibile, Beschikbare voorraad]
      tracked: [Track Inventory, is_storable, Product Type, detailed_type, type]
      backorder: [Continue selling when out-of-stock, Sell when Out-of-Stock, allow_out_of_stock_order]
      available: [Can be Sold, sale_ok]
      published: [Is Published, is_published, website_published]
    patterns:
      product: '^\[([^\]]+)\] '
    values:
      product: {"false": ""}
      tracked: {Service: "no", Consumable: "no", consu: "no"}
  - {<<: *list, signature: [Internal Reference, Quantity On Hand]}
  - {<<: *list, signature: [Internal Reference, Name, Product Category]}
  - {<<: *list, signature: [Display Name, Sales Price, Quantity On Hand]}
  - {<<: *list, signature: [default_code, name]}
  - {<<: *list, signature: [Referencia interna, Precio de venta]}
  - {<<: *list, signature: [Référence interne, Prix de vente]}
  - {<<: *list, signature: [Referência interna, Preço de venda]}
  - {<<: *list, signature: [Riferimento interno, Prezzo di vendita]}
  - {<<: *list, signature: [Interne referentie, Verkoopprijs]}
  - {<<: *list, signature: [Interne Referenz, Verkaufspreis]}
