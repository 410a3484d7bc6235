name: Odoo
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
