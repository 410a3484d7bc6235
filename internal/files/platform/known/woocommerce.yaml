name: WooCommerce
orders:
  # The plugin Advanced Order Export. "Item #" is a line's place in its order.
  - signature: [Order Number, "Item #", SKU]
    columns:
      order: Order Number
      product: [SKU, Product Id, Item Name, Name]
      line: "Item #"
      name: Name
  # The REST API. 0 stands for a guest, and for a product that was deleted.
  - signature: [id, date_created, lineitem sku, lineitem product_id]
    columns:
      order: id
      product: [lineitem sku, lineitem product_id, lineitem name]
      customer: customer_id
    values: &zero
      product: {"0": ""}
      customer: {"0": ""}
  # WebToffee's and SkyVerge's exports, once the columns that hold an order's lines are spread out.
  - signature: [order_id, packed line_item_1, lineitem sku]
    columns: &spread
      order: order_id
      product: [lineitem sku, lineitem product_id, lineitem id, lineitem name]
      line: recs_line
      total: lineitem total
      customer: customer_id
    values: *zero
  - signature: [order_id, packed Product Item 1 SKU]
    columns: *spread
    values: *zero
  - signature: [order_id, order_total, packed line_items, lineitem sku]
    columns: *spread
    values: *zero
products:
  # The built-in exporter, whose headers are in the shop's language. Published is 2 while a review is pending.
  - &csv
    signature: [ID, Type, SKU, Published]
    columns:
      product: [SKU, UGS, COD, REF, Artikelnummer, ID]
      parent: [Parent, Superior, Padre, Ascendente, Pai, Genitore, Hoofd, Übergeordnetes Produkt]
      price: [Price, Regular price, Precio normal, Tarif régulier, Preço, Preço normal, Prezzo di listino,
              Reguliere prijs, Regulärer Preis]
      available: ["In stock?", "¿En inventario?", "¿En stock?", "¿Existencias?", "En stock ?", "Em estoque?",
                  "Em stock?", "In magazzino?", "Op voorraad?", "Vorrätig?"]
      published: [Published, Publicado, Publié, Pubblicato, Gepubliceerd, Veröffentlicht]
    values:
      published: {"2": pending}
  - {<<: *csv, signature: [ID, Tipo, SKU, Publicado]}
  - {<<: *csv, signature: [ID, Tipo, REF, Publicado]}
  - {<<: *csv, signature: [ID, Type, UGS, Publié]}
  - {<<: *csv, signature: [ID, Tipo, Nome, Pubblicato]}
  - {<<: *csv, signature: [ID, Type, Naam, Gepubliceerd]}
  - {<<: *csv, signature: [ID, Typ, Artikelnummer, Veröffentlicht]}
  # The REST API's products and variations. A parent is given by its id.
  - &rest
    signature: [id, sku, stock_status, regular_price]
    columns:
      product: [sku, id]
      key: id
      available: [stock_status, in_stock]
  - {<<: *rest, signature: [id, sku, catalog_visibility]}
