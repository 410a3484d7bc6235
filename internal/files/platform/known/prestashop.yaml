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
products:
  # The list of products, whose headers are in the employee's language.
  - &list
    signature: [Product ID, Image, Reference]
    columns:
      product: [Product ID, ID]
      price: [Price (tax incl.), Final price, Price (tax excl.), Base price, Montant TTC, Prix TTC, Prix final,
              Precio (imp. incl.), Precio final, Prezzo (tasse incl.), Prezzo finale, Price]
  - {<<: *list, signature: [ID, Image, Reference, Price (tax incl.)]}
  - {<<: *list, signature: [ID, Image, Reference, Final price]}
  - {<<: *list, signature: [ID, Image, Référence, Nom, Quantité]}
  - {<<: *list, signature: [ID, Imagen, Referencia, Nombre, Cantidad]}
  - {<<: *list, signature: [ID, Imagem, Referência, Nome, Quantidade]}
  - {<<: *list, signature: [ID, Immagine, Riferimento, Nome, Quantità]}
  - {<<: *list, signature: [ID, Afbeelding, Referentie, Naam]}
  # The import's form. Out of stock, 2 leaves it to the shop's setting, which at first is to deny orders.
  - signature: [Active (0/1), Name *, "Categories (x,y,z...)"]
    columns:
      product: [Product ID, ID, "Reference #", Reference]
      price: [Price tax included, Price tax excluded, Price tax excluded or Price tax included, Price]
      backorder: [Out of stock action, Action when out of stock, Out of stock]
      visible: Visibility
    values:
      backorder: {"2": deny}
      visible: {none: hidden}
  # The web service, with output_format=JSON. Its quantity is always 0, as stock is a resource of its own.
  - signature: [id, id_category_default, reference]
    columns:
      product: id
      category: id_category_default
      price: price
      stock: []
      visible: visibility
    values:
      visible: {none: hidden}
