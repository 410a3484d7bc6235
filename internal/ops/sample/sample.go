// Package sample generates a believable shop from a seed, for the demo, tests and benchmarks.
// Each draw from a generator shifts all that follow it, so adding or reordering one changes the files.
package sample

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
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

// Each file has its own stream of random numbers, so that none depends on which others are written.
const (
	catalogStream     = 0
	firstOrdersStream = 1
	ledgerStream      = math.MaxUint32
	firstVisitStream  = ledgerStream + 1
)

func (s Shop) random(stream uint64) *rand.Rand {
	return rand.New(rand.NewPCG(s.Seed, stream))
}

// id is that of a product, an order or the like, by its number from 0.
func (s Shop) id(prefix string, number int) string {
	id := fmt.Sprintf("%s-%05d", prefix, number+1)
	if s.LongIDs {
		return fmt.Sprintf("%x", xxh3.HashString128Seed(id, s.Seed).Bytes())
	}
	return id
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
