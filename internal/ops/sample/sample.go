// Package sample generates a believable shop from a seed, for the demo, tests and benchmarks.
package sample

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"time"

	"github.com/zeebo/xxh3"
)

// Shop is the size and shape of a generated shop. Equal shops write equal files.
type Shop struct {
	Seed     uint64
	Products int
	// The orders and events fill the Days before End.
	End  time.Time
	Days int
	// LongIDs makes ids 32 hex digits, as marketplaces have them.
	LongIDs bool
}

// setSize is how many neighbouring products make a matching set, which tend to be bought together.
const setSize = 5

func (s Shop) random(stream uint64) *rand.Rand { return rand.New(rand.NewPCG(s.Seed, stream)) }

func (s Shop) id(kind string, number int) string {
	id := fmt.Sprintf("%s-%05d", kind, number+1)
	if s.LongIDs {
		return fmt.Sprintf("%x", xxh3.HashString128Seed(id, s.Seed).Bytes())
	}
	return id
}

type product struct {
	id, name, thing, category, shop string
	price                           float64
}

func (s Shop) shops() int { return max(len(shopWords[0])*2, s.Products/25) }

func (s Shop) catalog() []product {
	products := make([]product, s.Products)
	random := s.random(0)
	for number := range products {
		set := number / setSize
		d, round := departments[set%len(departments)], set/len(departments)
		thing := d.things[number%setSize]
		name := d.finishes[(round+set)%len(d.finishes)] + " " + thing
		if edition := round / len(d.finishes); edition > 0 {
			name += fmt.Sprint(" No. ", edition+1)
		}
		products[number] = product{
			s.id("SKU", number), name, thing, fmt.Sprint(set%len(departments) + 11), s.id("S", (set+round)%s.shops()),
			math.Floor(d.price*(0.5+random.Float64())) + 0.9,
		}
	}
	return products
}

// skewed picks from [0, n) by a power law, the low numbers most often.
func skewed(random *rand.Rand, n int) int {
	const flatness = 0.2
	return min(int(math.Pow(1+random.Float64()*(math.Pow(float64(n+1), flatness)-1), 1/flatness))-1, n-1)
}

// popular picks a product. Tastes drift: each week some places of the ranking pass to other products.
func (s Shop) popular(random *rand.Rand, at time.Time) int {
	const scatter = 7919
	place, week := skewed(random, s.Products), int(at.Unix()/(7*86400))
	if place%3 == 0 {
		place += 3 * ((week + place) / 10 % 50)
	}
	return place * scatter % s.Products
}

// moment is the time at a share of the span. Days and weeks have their rushes, and trade grows.
func (s Shop) moment(share float64) time.Time {
	days := (share*1.15 - 0.15*share*share) * float64(s.Days)
	days += 0.09*math.Sin(2*math.Pi*days)/math.Pi*3 + 0.2*math.Sin(2*math.Pi*days/7)*math.Sin(math.Pi*share)
	return s.End.Add(-time.Duration((float64(s.Days) - min(days, float64(s.Days))) * float64(24*time.Hour))).UTC()
}

// WriteFile writes one of a shop's files.
func WriteFile(path string, write func(io.Writer)) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	// The writer keeps its first error for Flush.
	buffered := bufio.NewWriterSize(file, 1<<16)
	write(buffered)
	return errors.Join(buffered.Flush(), file.Close())
}

// WriteProducts writes the catalogue as CSV.
func (s Shop) WriteProducts(out io.Writer) {
	fmt.Fprintln(out, "product_id,name,category,seller_id,price")
	for _, p := range s.catalog() {
		fmt.Fprintf(out, "%s,%s,%s,%s,%.2f\n", p.id, p.name, p.category, p.shop, p.price)
	}
}

// WriteCategories writes the categories' names and families as CSV.
func (s Shop) WriteCategories(out io.Writer) {
	fmt.Fprintln(out, "category_id,name,family")
	for i, d := range departments {
		fmt.Fprintf(out, "%d,%s,%s\n", i+11, d.name, d.family)
	}
}

// WriteShops writes the shops' names as CSV.
func (s Shop) WriteShops(out io.Writer) {
	fmt.Fprintln(out, "shop_id,name")
	for i := range s.shops() {
		first, second := shopWords[0], shopWords[1]
		fmt.Fprintf(out, "%s,%s %s\n", s.id("S", i), first[i%len(first)], second[(i+i/len(first))%len(second)])
	}
}

// WriteOrders writes orders of about three lines each as CSV, numbered from first. A shop with
// LongIDs has the columns of Olist's public data, which other tools read too.
func (s Shop) WriteOrders(out io.Writer, first, orders int) {
	header := "order_id,order_item_id,product_id,seller_id,date,price,currency"
	last := "EUR"
	if s.LongIDs {
		header, last = "order_id,order_item_id,product_id,seller_id,shipping_limit_date,price,freight_value", "4.90"
	}
	fmt.Fprintln(out, header)
	products, random := s.catalog(), s.random(uint64(1+first))
	for order := range orders {
		at, id := s.moment(float64(order)/float64(orders)), s.id("O", first+order)
		// Nobody buys the last few products, which are new.
		sold := max(s.Products-s.Products/50, 1)
		anchor, date := s.popular(random, at)%sold, at.Format(time.DateTime)
		for line := range 1 + random.IntN(5) {
			number := anchor
			if chance := random.Float64(); line > 0 && chance < 0.45 {
				number = anchor/setSize*setSize + (anchor+1+skewed(random, setSize-1))%setSize
			} else if line > 0 {
				number = s.popular(random, at)
			}
			p := products[number%sold]
			fmt.Fprintf(out, "%s,%d,%s,%s,%s,%.2f,%s\n", id, line+1, p.id, p.shop, date, p.price, last)
		}
	}
}

// WriteEvents writes events as JSON Lines, in bursts of a visit each and in order of the visits' times.
func (s Shop) WriteEvents(out io.Writer, events int) {
	v := visitor{Shop: s, out: out, products: s.catalog(), random: s.random(math.MaxUint32), left: events}
	for visit := 0; v.left > 0; visit++ {
		v.at, v.session, v.customer = s.moment(1-float64(v.left)/float64(events)), s.id("V", visit), ""
		if v.random.IntN(3) > 0 {
			v.customer = fmt.Sprintf(`,"customer_id":"%d"`, 1000+v.random.IntN(1+v.random.IntN(events/12+1)))
		}
		for v.search(); v.random.IntN(100) < 38; {
			v.search()
		}
	}
}

type visitor struct {
	Shop
	out               io.Writer
	products          []product
	random            *rand.Rand
	left              int
	at                time.Time
	session, customer string
}

func (v *visitor) emit(kind, fields string) {
	if v.left--; v.left < 0 {
		return
	}
	if v.at = v.at.Add(time.Duration(3+v.random.IntN(40)) * time.Second); v.at.After(v.End) {
		v.at = v.End
	}
	fmt.Fprintf(v.out, `{"id":"%s","type":"%s","timestamp":%d,"session_id":"%s"%s%s,"user_agent":"Mozilla/5.0 (X11; Linux x86_64) Firefox/140.0"}`+"\n",
		v.id("E", v.left), kind, v.at.UnixMilli(), v.session, v.customer, fields)
}

func (v *visitor) search() {
	chance := func(percent int) bool { return v.random.IntN(100) < percent }
	wanted := v.popular(v.random, v.at)
	query, hits := strings.ToLower(v.products[wanted].thing), 12+wanted%90
	if chance(35) {
		query = strings.ToLower(v.products[wanted].name)
	} else if chance(9) {
		query, hits = unstocked[skewed(v.random, len(unstocked))], 0
	}
	context := fmt.Sprintf(`,"query":"%s"`, query)
	if chance(20) {
		facet := facets[skewed(v.random, len(facets))]
		context += fmt.Sprintf(`,"filters":{"%s":"%s"}`, facet[0], facet[1])
	}
	if chance(25) {
		context += fmt.Sprintf(`,"sort":"%s"`, sorts[skewed(v.random, len(sorts))])
	}
	page := 0
	for ; page == 0 || hits > 0 && chance(20); page++ {
		v.emit("search", fmt.Sprintf(`%s,"hits":%d,"url":"https://shop.example/search?q=%s&page=%d"`, context, hits, strings.ReplaceAll(query, " ", "+"), page+1))
	}
	for hits > 0 && chance(58) {
		p := v.products[wanted]
		about := fmt.Sprintf(`,"product_id":"%s","category":"%s","shop":"%s","url":"https://shop.example/p/%s"`, p.id, p.category, p.shop, p.id)
		kind := "view"
		if chance(7) {
			kind = "favourite"
		}
		v.emit(kind, fmt.Sprintf(`,"query":"%s","position":%d%s`, query, (page-1)*10+1+skewed(v.random, 10), about))
		if chance(11) {
			if v.emit("cart", about); chance(35) {
				v.emit("purchase", about)
			}
		}
		wanted = (wanted + setSize*len(departments)*(1+v.random.IntN(3))) % v.Products
	}
}
