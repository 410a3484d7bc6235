package productfile

import (
	"slices"

	"recs/internal/files/input"
	"recs/internal/files/orderfile"
	"recs/internal/files/platform"
)

// The roles of a catalogue's columns, as the operator names them. Those that an order file has too are orderfile's.
const (
	roleProduct = "product"
	roleName    = "name"
	roleParent  = "parent"

	roleAvailable    = "available"
	roleInStock      = "in_stock"
	roleStock        = "stock"
	roleProductStock = "product_stock"
	roleTracked      = "tracked"
	roleBackorder    = "backorder"
	rolePublished    = "published"
	roleActive       = "active"
	roleVisible      = "visible"
	roleDiscontinued = "discontinued"
	roleStatus       = "status"

	// roleKey is the platform's own number for a row, by which other rows refer to it.
	roleKey = "key"
	// roleHandle has one value in all the rows of a product, of which the first describes it.
	roleHandle = "handle"
	// roleRowType says whether a row is a product, a variant of the product above, or something other.
	roleRowType = "row_type"
	// roleVariants lists a product's variants.
	roleVariants = "variants"
)

// Vocabulary is the columns of a catalogue.
var Vocabulary = input.Vocabulary{
	Roles:   slices.Concat(describingRoles, availabilityRoles, relatingRoles),
	Exports: platform.Known,
	Kind:    platform.Products,
}

var describingRoles = []input.Role{
	{Name: roleProduct, Required: true, FallsBack: true, Ranks: slices.Concat(
		orderfile.ProductRole.Ranks,
		input.Ranked(`
			id product produkt article artikel item listingid internalreference ugs
			codigo codice referencia reference riferimento referentie
			producto produit produto prodotto articulo artigo articolo`),
	)},
	{Name: roleName, Ranks: input.Ranked(`
		name productname title producttitle itemname articlename
		artikelname produktname artikelbezeichnung bezeichnung titel itemtitle
		nombre nombredelproducto nombreproducto titulo nom nomduproduit nomproduit titre designation libelle
		nome nomedoproduto nomeproduto nomeprodotto nomedelprodotto titolo naam productnaam artikelnaam
		producto produit produto prodotto descripcion descricao descrizione omschrijving artikelomschrijving`)},
	orderfile.CategoryRole,
	orderfile.SellerRole,
	{Name: roleParent, Ranks: input.Ranked(`
		parentid parentsku parentproductid itemgroupid parent vaterartikel
		padre productopadre skupadre idpadre produitparent skuparent idparent pai produtopai skupai codigopai
		genitore prodottopadre hoofdproduct hoofdartikel`)},
	orderfile.PriceRole,
}

// availabilityRoles all speak of whether a product can be bought.
//
//nolint:misspell // The words are in several languages.
var availabilityRoles = []input.Role{
	{Name: roleAvailable, Ranks: input.Ranked(`
		available isavailable availability availableforsale availablefororder verfuegbar verfuegbarkeit lieferbar
		disponible disponibilidad disponibilite disponivel disponibilidade disponibile disponibilita
		beschikbaar beschikbaarheid leverbaar`)},
	{Name: roleInStock, Ranks: input.Ranked(`
		instock isinstock stockstatus inventorystatus vorraetig auflager enstock eninventario enexistencia
		estadodelstock etatdustock emestoque emstock inmagazzino opvoorraad voorraadstatus`)},
	{Name: roleStock, Ranks: input.Ranked(`
		stock bestand lagerbestand stockquantity stockqty stocklevel stockcount currentstock availablestock
		availablequantity quantityavailable qtyavailable quantityinstock qtyinstock unitsinstock
		inventory inventoryquantity inventoryqty inventorylevel inventorycount
		quantityonhand qtyonhand stockonhand onhand
		existencias existencia inventario cantidaddisponible quantiteenstock quantitedisponible estoque
		quantidadeemestoque giacenza scorte magazzino quantitadisponibile voorraad aantalopvoorraad
		quantity qty cantidad quantite quantidade quantita aantal`)},
	{Name: roleProductStock},
	{Name: roleTracked, Ranks: input.Ranked(`
		tracked trackinventory trackstock trackquantity inventorytracking inventorytracked managestock
		gestionarinventario gestionarstock gererlestock gerenciarestoque controlarestoque gestiscimagazzino
		voorraadbeheren voorraadbeheer`)},
	{Name: roleBackorder, Ranks: input.Ranked(`
		backorder backorders backordersallowed backorderallowed allowbackorder allowbackorders backorderable
		backorderpolicy inventorypolicy continueselling continuesellingwhenoutofstock
		permitirreservas permitirreservasdeproductosagotados autoriserlescommandesdeproduitsenrupture
		permitirencomendas saopermitidasencomendas abilitagliordiniarretrati ordiniarretrati
		nabestellingentoestaan nabestellingentoegestaan`)},
	{Name: rolePublished, Ranks: input.Ranked(`
		published ispublished veroeffentlicht publicado publie pubblicato gepubliceerd`)},
	{Name: roleActive, Ranks: input.Ranked(`
		active isactive aktiv enabled isenabled sellable purchasable canbesold activo actif ativo attivo actief`)},
	{Name: roleVisible, Ranks: input.Ranked(`
		visible isvisible visibility catalogvisibility visibilityincatalog sichtbar sichtbarkeit sichtbarkeitimkatalog
		visibilidad visibilidadenelcatalogo visibilite visibilitedanslecatalogue
		visivel visibilidade visibilidadenocatalogo visibile visibilita visibilitanelcatalogo
		zichtbaar zichtbaarheid zichtbaarheidincatalogus`)},
	{Name: roleDiscontinued, Ranks: input.Ranked(`
		discontinued isdiscontinued archived isarchived deleted isdeleted disabled isdisabled inactive hidden ishidden
		descatalogado descontinuado archivado archive arrete arquivado fuoriproduzione archiviato
		vervallen gearchiveerd uitassortiment`)},
	{Name: roleStatus, Ranks: input.Ranked("status productstatus poststatus estado statut etat situacao stato")},
}

// relatingRoles say how rows belong together. Those without names are given by a platform or by the operator.
var relatingRoles = []input.Role{
	{Name: roleKey, Ranks: input.Ranked("id")},
	{Name: roleHandle},
	{Name: roleRowType},
	{Name: roleVariants},
}

// handleHeader has the role of a handle even where it has another too.
const handleHeader = "Handle"

// positions has each role's column, or input.NoColumn.
type positions struct {
	product  int
	name     int
	category int
	seller   int
	parent   int
	price    int
	key      int
	handle   int
	rowType  int
	variants int
}

func positionsOf(table *input.Table, columns input.Columns) positions {
	at := positions{
		product:  columns.Of(roleProduct),
		name:     columns.Of(roleName),
		category: columns.Of(orderfile.CategoryRole.Name),
		seller:   columns.Of(orderfile.SellerRole.Name),
		parent:   columns.Of(roleParent),
		price:    columns.Of(orderfile.PriceRole.Name),
		key:      columns.Of(roleKey),
		handle:   columns.Of(roleHandle),
		rowType:  columns.Of(roleRowType),
		variants: columns.Of(roleVariants),
	}
	if at.handle == input.NoColumn {
		at.handle = slices.Index(table.Header, handleHeader)
	}
	return at
}
