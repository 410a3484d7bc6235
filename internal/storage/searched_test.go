package storage

import (
	"fmt"
	"strings"
	"testing"

	"github.com/klauspost/compress/s2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/lists/searched"
)

func TestStoredSearchesAreBounded(t *testing.T) {
	choices := []searched.Choice{{Product: strings.Repeat("x", searchedPartBytes/3), People: 3, Score: 3}}
	var searches []searched.Search
	for i := range 4 * searchedParts {
		searches = append(searches, searched.Search{Text: fmt.Sprint("mug ", i), Choices: choices})
	}
	encoded, err := EncodeSearches(searches)
	require.NoError(t, err)
	for _, part := range encoded.parts {
		bytes, err := s2.DecodedLen(part.Searches)
		require.NoError(t, err)
		assert.LessOrEqual(t, bytes, searchedPartBytes+len("[]"))
	}
}
