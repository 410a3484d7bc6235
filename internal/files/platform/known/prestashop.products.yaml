name: PrestaShop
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
