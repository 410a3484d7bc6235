package storage

import (
	"context"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/klauspost/compress/s2"
	"github.com/zeebo/xxh3"

	"recs/internal/base/advice"
	"recs/internal/cluster"
	"recs/internal/lists/searched"
)

// Searched names what followed searches among a checkpoint's publications. It has no index of its own.
const Searched ListKind = "searched"

const (
	// searchedParts of searchedPartBytes hold about 50,000 searches, and each passes a proxy that takes 1 MiB.
	searchedParts     = 16
	searchedPartBytes = 700 << 10
)

// searchedPart is a state document with some searches, as an array in JSON, compressed with S2.
// A search is always in the same part, so a reader who meets both old and new parts has each search once.
type searchedPart struct {
	Searches []byte `json:"searches"`
}

func searchedPartNames() []string {
	names := make([]string, searchedParts)
	for part := range names {
		names[part] = fmt.Sprint("searched-", part)
	}
	return names
}

// EncodedSearches are ready to be stored.
type EncodedSearches struct {
	parts []searchedPart
	// Digest changes with what they say.
	Digest string
}

// EncodeSearches leaves out the last searches, where there is no room for all.
func EncodeSearches(searches []searched.Search) (EncodedSearches, error) {
	var members [searchedParts][]jsontext.Value
	var bytes [searchedParts]int
	for _, search := range searches {
		member, err := json.Marshal(search, jsontext.AllowInvalidUTF8(true))
		if err != nil {
			return EncodedSearches{}, err
		}
		part := xxh3.HashString(search.Key()) % searchedParts
		bytes[part] += len(member) + len(",")
		if bytes[part] <= searchedPartBytes {
			members[part] = append(members[part], member)
		}
	}
	var encoded EncodedSearches
	var digest uint64
	for _, some := range members {
		array, err := json.Marshal(some)
		if err != nil {
			return EncodedSearches{}, err
		}
		digest = xxh3.HashSeed(array, digest)
		encoded.parts = append(encoded.parts, searchedPart{Searches: s2.Encode(nil, array)})
	}
	encoded.Digest = fmt.Sprintf("%016x", digest)
	return encoded, nil
}

// SaveSearched replaces what followed the shop's searches. Only the holder of the sync's lease may.
func (s *Shop) SaveSearched(ctx context.Context, encoded EncodedSearches) error {
	return s.client.Write(ctx, cluster.BulkOptions{Index: s.Names.State()}, func(bulk *cluster.Bulk) error {
		for part, name := range searchedPartNames() {
			if err := bulk.Encode(cluster.Item{ID: name}, encoded.parts[part]); err != nil {
				return err
			}
		}
		return nil
	})
}

// LoadSearched reads what followed the shop's searches, which is nothing until a sync has seen some.
func (s *Shop) LoadSearched(ctx context.Context) (*searched.Table, error) {
	hits, err := s.client.Get(ctx, cluster.Refs(s.Names.State(), searchedPartNames())...)
	if err != nil {
		return nil, err
	}
	parts, err := inParallel(hits, decodeSearchedPart)
	if err != nil {
		return nil, fmt.Errorf("the stored searches are damaged; run %s: %w",
			advice.Run("sync", advice.Named("full")), err)
	}
	return searched.NewTable(slices.Concat(parts...)), nil
}

func decodeSearchedPart(hit *cluster.Hit) ([]searched.Search, error) {
	if hit == nil {
		return nil, nil
	}
	var part searchedPart
	if err := hit.Decode(&part); err != nil {
		return nil, err
	}
	array, err := s2.Decode(nil, part.Searches)
	if err != nil {
		return nil, err
	}
	var searches []searched.Search
	err = json.Unmarshal(array, &searches)
	return searches, err
}
