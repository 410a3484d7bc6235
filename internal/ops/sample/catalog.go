package sample

import (
	"fmt"
	"io"
	"math"
	"strconv"
)

const (
	// setSize is how many neighbouring products make a matching set, which tend to be bought together.
	setSize = 5

	firstCategoryID   = 11
	fewestSellers     = 12
	productsPerSeller = 25
)

type product struct {
	id string
	// name is a finish and a noun, such as "Sage Mug".
	name, noun       string
	category, seller string
	price            float64
}

func (s Shop) sellerCount() int {
	return max(fewestSellers, s.Products/productsPerSeller)
}

func (s Shop) sellerID(number int) string {
	return s.id("S", number)
}

func categoryID(departmentNumber int) string {
	return strconv.Itoa(firstCategoryID + departmentNumber)
}

// catalog deals sets out to the departments in rounds, with another finish in each round.
func (s Shop) catalog() []product {
	random := s.random(catalogStream)
	products := make([]product, s.Products)
	for number := range products {
		set := number / setSize
		round := set / len(departments)
		departmentNumber := set % len(departments)
		department := departments[departmentNumber]

		noun := department.nouns[number%setSize]
		name := department.finishes[(round+set)%len(department.finishes)] + " " + noun
		edition := round / len(department.finishes)
		if edition > 0 {
			name += fmt.Sprint(" No. ", edition+1)
		}
		products[number] = product{
			id:       s.id("SKU", number),
			name:     name,
			noun:     noun,
			category: categoryID(departmentNumber),
			seller:   s.sellerID((set + round) % s.sellerCount()),
			price:    math.Floor(department.usualPrice*(0.5+random.Float64())) + 0.9,
		}
	}
	return products
}

// WriteProducts writes the catalogue as CSV.
func (s Shop) WriteProducts(out io.Writer) {
	fmt.Fprintln(out, "product_id,name,category,seller_id,price")
	for _, p := range s.catalog() {
		fmt.Fprintf(out, "%s,%s,%s,%s,%.2f\n", p.id, p.name, p.category, p.seller, p.price)
	}
}

// WriteCategories writes the categories' names and families as CSV.
func (s Shop) WriteCategories(out io.Writer) {
	fmt.Fprintln(out, "category_id,name,family")
	for number, department := range departments {
		fmt.Fprintf(out, "%s,%s,%s\n", categoryID(number), department.name, department.family)
	}
}

// WriteShops writes the sellers' names as CSV.
func (s Shop) WriteShops(out io.Writer) {
	fmt.Fprintln(out, "shop_id,name")
	for number := range s.sellerCount() {
		round := number / len(sellerPlaces)
		place := sellerPlaces[number%len(sellerPlaces)]
		trade := sellerTrades[(number+round)%len(sellerTrades)]
		fmt.Fprintf(out, "%s,%s %s\n", s.sellerID(number), place, trade)
	}
}
