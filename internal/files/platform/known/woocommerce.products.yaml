name: WooCommerce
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
