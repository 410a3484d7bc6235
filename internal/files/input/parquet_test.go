package input_test

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/files/input"
)

type flatRow struct {
	A string   `parquet:"a"`
	B *float64 `parquet:"b,optional"`
}

func parquetOf[T any](t *testing.T, rows ...T) string {
	t.Helper()
	var file strings.Builder
	require.NoError(t, parquet.Write(&file, rows))
	return file.String()
}

func TestFlatParquetIsATable(t *testing.T) {
	file := parquetOf(t,
		flatRow{A: " MUG ", B: new(7.0)},
		flatRow{A: "caf\xe9"},
		flatRow{A: strings.Repeat("x", input.MaxRowBytes+1)},
		flatRow{A: "TEA"},
	)
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, err := writer.Write([]byte(file))
	require.NoError(t, err)
	require.NoError(t, writer.Close())

	for _, content := range []string{file, packed.String()} {
		got, err := rows(content)
		require.NoError(t, err)
		assert.Equal(t, []string{"1:MUG|7", "2!", "3!", "4:TEA|"}, got)
	}
}

func TestAnIDThatADoubleHasRoundedIsRefused(t *testing.T) {
	table := tableOf(t, parquetOf(t, flatRow{B: new(1234567890123456789.0)}), input.Options{})
	assert.ErrorContains(t, input.CheckID("product", table.Sample[0].Cell(1)), "rounded")
}

func TestNestedParquetIsItsJSON(t *testing.T) {
	type nested struct {
		Items []flatRow `parquet:"items,list"`
		More  string    `parquet:"more,json"`
	}
	always := func(string, string) bool { return true }
	row := nested{Items: []flatRow{{A: "MUG", B: new(1.5)}, {A: "TEA"}}, More: "{\n\"c\":1}"}
	const object = `{"items":[{"a":"MUG","b":1.5},{"a":"TEA"}],"more":{"c":1}}`
	var got, want []input.Record
	require.NoError(t, input.ParseRecords(object+"\n"+object, always, collect(&want)))

	file := fileOf(t, parquetOf(t, row, row))
	require.NoError(t, file.Records(input.Options{}, always, collect(&got)))
	assert.Equal(t, want, got)
	isJSON, err := file.IsJSON(input.Options{})
	require.NoError(t, err)
	assert.True(t, isJSON)
}

func TestAHeaderThatBeginsLikeParquetIsText(t *testing.T) {
	assert.Equal(t, []string{"PARENT", "a"}, tableOf(t, "PARENT\ta\r\n1\t2", input.Options{}).Header)
}

func TestPartitionFoldersAreColumns(t *testing.T) {
	root := t.TempDir()
	folder := filepath.Join(root, "status=on%20hold", "a=own", "shop=__HIVE_DEFAULT_PARTITION__")
	require.NoError(t, os.MkdirAll(folder, 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(root, "_SUCCESS"), nil, 0o600))
	content := []byte(parquetOf(t, flatRow{A: "x"}))
	require.NoError(t, os.WriteFile(filepath.Join(folder, "part-0.snappy"), content, 0o600))
	files, _, err := input.Find([]string{root}, nil)
	require.NoError(t, err)
	require.Len(t, files, 1)

	table, err := input.OpenTable(files[0], input.Options{}, vocabulary)
	require.NoError(t, err)
	assert.Equal(t, []string{"a", "b", "shop", "status"}, table.Header)
	assert.Equal(t, []string{"x", "", "", "on hold"}, table.Sample[0].Cells)

	var records []input.Record
	require.NoError(t, files[0].Records(input.Options{}, nil, collect(&records)))
	assert.JSONEq(t, `{"a":"x","status":"on hold"}`, records[0].JSON)
}
