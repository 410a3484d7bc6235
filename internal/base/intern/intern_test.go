package intern_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"recs/internal/base/intern"
)

func TestNumbersSurviveGrowthAndDecoding(t *testing.T) {
	var table intern.Table
	require.Zero(t, table.Add(""))
	for i := 1; i < 100_000; i++ {
		require.EqualValues(t, i, table.Add(strconv.Itoa(i)))
	}
	decoded := intern.Table{Text: table.Text, Ends: table.Ends}
	for i := 1; i < 100_000; i += 7 {
		require.EqualValues(t, i, decoded.Add(strconv.Itoa(i)))
		require.Equal(t, strconv.Itoa(i), decoded.At(uint32(i)))
	}
	_, found := decoded.Find("absent")
	require.False(t, found)
}
