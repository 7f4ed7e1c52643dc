package demo

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"
)

const productCount = 20_000

var (
	colours    = strings.Fields("red green blue black white silver amber olive navy coral")
	materials  = strings.Fields("steel oak wool canvas copper bamboo ceramic leather glass")
	things     = strings.Fields("kettle lamp chair backpack jacket speaker tent mug desk bicycle blanket clock")
	categories = strings.Fields("kitchen office outdoor clothing audio garden travel lighting")
)

// product uses the dynamic fields of Solr's default schema.
type product struct {
	ID       string    `json:"id"`
	Name     string    `json:"name_t"`
	Category string    `json:"cat_s"`
	Price    float64   `json:"price_f"`
	Stock    int       `json:"stock_i"`
	Added    time.Time `json:"added_dt"`
}

func pick(random *rand.Rand, words []string) string { return words[random.IntN(len(words))] }

// newProduct always gives the same product for the same number.
func newProduct(number int) product {
	random := rand.New(rand.NewPCG(uint64(number), 1))
	return product{
		ID:       fmt.Sprintf("p%05d", number),
		Name:     pick(random, colours) + " " + pick(random, materials) + " " + pick(random, things),
		Category: pick(random, categories),
		Price:    float64(199+random.IntN(50_000)) / 100,
		Stock:    random.IntN(200),
		Added:    time.Date(2024, 1, 1+random.IntN(700), 0, 0, 0, 0, time.UTC),
	}
}
