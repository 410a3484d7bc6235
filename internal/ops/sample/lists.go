package sample

import (
	"fmt"
	"slices"
	"strings"
)

// How often a visitor does each thing, in percent.
const (
	scrollsToTheList  = 45
	clicksAtHome      = 10
	clicksOnAProduct  = 16
	clicksInTheCart   = 9
	addsAnEntryToCart = 22
	buysWhatIsInACart = 48
)

// One visitor in heldOutEvery is given no lists. Whatever the others buy from lists is therefore the lift.
const heldOutEvery = 5

func isHeldOut(visitorNumber int) bool {
	return visitorNumber%heldOutEvery == 0
}

// list is one that a page has a place for.
type list struct {
	placement, anchor string
	entries           []entry
	clickChance       int
}

type entry struct {
	product int
	source  string
}

func (l *eventLog) homeList() list {
	const length = 4
	home := list{placement: "home", clickChance: clicksAtHome}
	for range length {
		home.add(l.shop.popularProduct(l.random, l.visit.now), "best_seller")
	}
	return home
}

// listFor has others of a product's set, and an alternative to it.
func (l *eventLog) listFor(anchor int, placement string, clickChance int) list {
	const fromTheSet = 3
	made := list{placement: placement, anchor: l.products[anchor].id, clickChance: clickChance}
	setStart := anchor / setSize * setSize
	for distance := 1; distance <= fromTheSet; distance++ {
		made.add((setStart+(anchor+distance)%setSize)%l.shop.Products, "bought_together")
	}
	made.add(l.alternativeTo(anchor), "viewed_together")
	return made
}

// add leaves out a product that is there already.
func (l *list) add(product int, source string) {
	if !slices.ContainsFunc(l.entries, func(e entry) bool { return e.product == product }) {
		l.entries = append(l.entries, entry{product: product, source: source})
	}
}

// writeList writes that a list's place came into view, and what a click in the list led to.
func (l *eventLog) writeList(shown list) {
	place := fmt.Sprintf(`,"placement":"%s"`, shown.placement)
	if shown.anchor != "" {
		place += fmt.Sprintf(`,"anchor":"%s"`, shown.anchor)
	}
	if l.visit.heldOut {
		l.writeVisitorEvent("shown", place+`,"holdout":true,"items":[]`)
		return
	}
	items := make([]string, len(shown.entries))
	for i, e := range shown.entries {
		items[i] = fmt.Sprintf(`{"product_id":"%s","source":"%s"}`, l.products[e.product].id, e.source)
	}
	l.writeVisitorEvent("shown", fmt.Sprintf(`%s,"items":[%s]`, place, strings.Join(items, ",")))
	if !l.chance(shown.clickChance) {
		return
	}
	index := skewed(l.random, len(shown.entries))
	clicked := shown.entries[index]
	l.writeVisitorEvent("view", fmt.Sprintf(`%s,"source":"%s","position":%d%s`,
		place, clicked.source, index+1, productFields(l.products[clicked.product])))
	l.writeProductPage(clicked.product, addsAnEntryToCart)
}

// writeProductPage writes what follows the view of a product.
func (l *eventLog) writeProductPage(number, cartChance int) {
	viewed := l.products[number]
	inCart := slices.ContainsFunc(l.visit.cart, func(added line) bool { return added.product == number })
	if l.chance(cartChance) && !inCart {
		added := drawLine(l.random, number)
		l.visit.cart = append(l.visit.cart, added)
		l.writeVisitorEvent("cart", fmt.Sprintf(`%s,"quantity":%d,"price":%.2f,"currency":"%s"`,
			productFields(viewed), added.quantity, added.paid(viewed), currency))
	}
	if l.chance(scrollsToTheList) {
		l.writeList(l.listFor(number, "product-page", clicksOnAProduct))
	}
}

// writeCheckout writes the cart's page and perhaps a purchase, if the visitor has a cart.
func (l *eventLog) writeCheckout() {
	if len(l.visit.cart) == 0 {
		return
	}
	l.writeList(l.listFor(l.visit.cart[0].product, "cart", clicksInTheCart))
	if !l.chance(buysWhatIsInACart) || l.left == 0 {
		return
	}
	items := make([]string, len(l.visit.cart))
	for i, bought := range l.visit.cart {
		p := l.products[bought.product]
		items[i] = fmt.Sprintf(`{"product_id":"%s","quantity":%d,"price":%.2f}`, p.id, bought.quantity, bought.paid(p))
	}
	id := l.shop.id("W", l.visit.number)
	l.writeVisitorEvent("purchase",
		fmt.Sprintf(`,"order_id":"%s","currency":"%s","items":[%s]`, id, currency, strings.Join(items, ",")))
	l.onOrder(order{id: id, time: l.visit.now, lines: l.visit.cart})
}
