package parquet_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	library "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"recs/internal/files/input/parquet"
	"recs/internal/testkit/seeded"
)

var (
	limits = parquet.Limits{Columns: 20, Depth: 8, RowBytes: 1 << 16}
	codecs = []compress.Codec{
		&library.Uncompressed, &library.Snappy, &library.Gzip, &library.Zstd, &library.Brotli, &library.Lz4Raw,
	}
)

type item struct {
	SKU   string   `json:"sku"            parquet:"sku,dict"`
	Count *int32   `json:"count,omitzero" parquet:"count,optional"`
	Tags  []string `json:"tags"           parquet:"tags"`
}

type order struct {
	ID    int64            `json:"id"    parquet:"id,delta"`
	Note  string           `json:"note"  parquet:"note,delta"`
	Paid  bool             `json:"paid"  parquet:"paid"`
	Total float64          `json:"total" parquet:"total,split"`
	Items []item           `json:"items" parquet:"items,list"`
	Extra map[string]int32 `json:"extra" parquet:"extra"`
}

var someOrders = []order{
	{ID: 1, Note: "gift", Items: []item{{SKU: "MUG", Count: new(int32(2)), Tags: []string{"a", "b"}}, {SKU: "TEA"}}},
	{ID: 2, Note: "gifts", Paid: true, Total: 4.5, Extra: map[string]int32{"a": 1}},
}

func write[T any](t require.TestingT, rows []T, options ...library.WriterOption) []byte {
	var file bytes.Buffer
	require.NoError(t, library.Write(&file, rows, options...))
	return file.Bytes()
}

func records(data []byte) ([]string, error) {
	file, err := parquet.Open(bytes.NewReader(data), int64(len(data)), limits)
	if err != nil {
		return nil, err
	}
	var objects []string
	err = file.Records(func(object []byte) error {
		objects = append(objects, string(object))
		if len(objects) > 1000 {
			return errors.New("enough")
		}
		return nil
	})
	return objects, err
}

func cellOf(t *testing.T, node library.Node, value any) string {
	t.Helper()
	var data bytes.Buffer
	writer := library.NewWriter(&data, library.NewSchema("row", library.Group{"a": node}))
	_, err := writer.WriteRows([]library.Row{{library.ValueOf(value).Level(0, 0, 0)}})
	require.NoError(t, err)
	require.NoError(t, writer.Close())

	file, err := parquet.Open(bytes.NewReader(data.Bytes()), int64(data.Len()), limits)
	require.NoError(t, err)
	var cell string
	require.NoError(t, file.Cells(func(cells []string, _ bool) error {
		cell = cells[0]
		return nil
	}))
	return cell
}

func TestEveryTypeIsSpeltAsAPersonWould(t *testing.T) {
	const seconds int64 = 1773482700
	double := library.Leaf(library.DoubleType)
	wide := library.Decimal(2, 21, library.FixedLenByteArrayType(9))
	for _, c := range []struct {
		node  library.Node
		value any
		want  string
	}{
		{node: library.Timestamp(library.Millisecond), value: seconds*1e3 + 5, want: "2026-03-14T10:05:00.005Z"},
		{node: library.Timestamp(library.Microsecond), value: int64(-1), want: "1969-12-31T23:59:59.999999Z"},
		{node: library.TimestampAdjusted(library.Nanosecond, false), value: seconds * 1e9, want: "2026-03-14 10:05:00"},
		{node: library.Leaf(library.Int96Type), value: deprecated.Int96{1e9, 0, 2461114}, want: "2026-03-14T00:00:01Z"},
		{node: library.Date(), value: int32(20526), want: "2026-03-14"},
		{node: library.Time(library.Millisecond), value: int32(36_300_000), want: "10:05:00"},
		{node: library.Decimal(2, 9, library.Int32Type), value: int32(-5), want: "-0.05"},
		{node: library.Decimal(9, 18, library.Int64Type), value: int64(1200e9), want: "1200"},
		{node: library.Decimal(0, 18, library.Int64Type), value: int64(0), want: "0"},
		{node: library.Decimal(1, 9, library.ByteArrayType), value: []byte{0xff, 0x38}, want: "-20"},
		{node: wide, value: [9]byte{0xff}, want: "-184467440737095516.16"},
		{node: library.Leaf(library.FloatType), value: float32(19.99), want: "19.99"},
		{node: double, value: 0.30000000000000004, want: "0.3"},
		{node: double, value: 4006381333931.0, want: "4006381333931"},
		{node: double, value: 1e17, want: "1.000000000000000E+17"},
		{node: double, value: math.NaN(), want: ""},
		{node: library.Uint(64), value: uint64(math.MaxUint64), want: "18446744073709551615"},
		{node: library.UUID(), value: [16]byte{0xab, 15: 1}, want: "ab000000-0000-0000-0000-000000000001"},
		{node: library.Leaf(library.BooleanType), value: true, want: "true"},
		{node: library.Leaf(library.ByteArrayType), value: []byte("LÖFFEL"), want: "LÖFFEL"},
		{node: library.Leaf(library.ByteArrayType), value: []byte{0xff, 1}, want: "ff01"},
	} {
		assert.Equal(t, c.want, cellOf(t, c.node, c.value))
	}
}

func drawItem(t *rapid.T) item {
	return item{
		SKU:   rapid.StringN(0, 2, -1).Draw(t, "sku"),
		Count: rapid.Ptr(rapid.Int32(), true).Draw(t, "count"),
		Tags:  rapid.SliceOfN(rapid.String(), 0, 3).Draw(t, "tags"),
	}
}

func drawOrder(t *rapid.T) order {
	return order{
		ID:    rapid.Int64().Draw(t, "id"),
		Note:  rapid.String().Draw(t, "note"),
		Paid:  rapid.Bool().Draw(t, "paid"),
		Total: float64(rapid.Int32().Draw(t, "cents")) / 100,
		Items: rapid.SliceOfN(rapid.Custom(drawItem), 0, 3).Draw(t, "items"),
		Extra: rapid.MapOfN(rapid.String(), rapid.Int32(), 0, 2).Draw(t, "extra"),
	}
}

func TestNestedRowsComeBackAsTheirJSON(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		orders := rapid.SliceOfN(rapid.Custom(drawOrder), 0, 20).Draw(t, "orders")
		got, err := records(write(t, orders,
			library.Compression(rapid.SampledFrom(codecs).Draw(t, "codec")),
			library.DataPageVersion(rapid.IntRange(1, 2).Draw(t, "version")),
			library.MaxRowsPerRowGroup(rapid.Int64Range(5, 20).Draw(t, "group")),
			library.PageBufferSize(64),
		))
		require.NoError(t, err)
		require.Len(t, got, len(orders))
		for i, want := range orders {
			var read order
			require.NoError(t, json.Unmarshal([]byte(got[i]), &read))
			assert.Equal(t, want, read)
		}
	})
}

func withFooter(footer []byte) []byte {
	length := binary.LittleEndian.AppendUint32(nil, uint32(len(footer)))
	return slices.Concat([]byte(parquet.Magic), footer, length, []byte(parquet.Magic))
}

func TestBadFilesAreRefusedWithTheirCause(t *testing.T) {
	good := write(t, someOrders)
	key := bytes.Repeat([]byte{1}, 16)
	encrypted := func(withFooter bool) []byte {
		config := &library.EncryptionConfig{FooterKey: key, EncryptedFooter: withFooter}
		return write(t, someOrders, library.WithEncryption(config))
	}
	type deep struct {
		Lists [][][][][]int32 `parquet:"lists,list"`
	}
	for _, c := range []struct {
		data []byte
		want string
	}{
		{data: good[:len(good)-1], want: "cut off"},
		{data: good[:5], want: "cut off"},
		{data: bytes.Replace(good, []byte("MUG"), []byte("RUG"), 1), want: "checksum"},
		{data: encrypted(true), want: "encrypted"},
		{data: encrypted(false), want: "encrypted"},
		{data: write(t, []deep{{}}), want: "limit of 8 levels"},
		{data: withFooter([]byte("\x29\xfc\xff\xff\xff\xff\x07")), want: "damaged"},
		{data: withFooter(bytes.Repeat([]byte{0x1c}, 1000)), want: "nested too deeply"},
	} {
		_, err := records(c.data)
		assert.ErrorContains(t, err, c.want)
	}
}

func TestALongRowIsCutOffAndTheNextIsRead(t *testing.T) {
	long := order{Items: slices.Repeat([]item{{SKU: strings.Repeat("x", 1000)}}, 1000)}
	got, err := records(write(t, []order{long, {ID: 7}}))
	require.NoError(t, err)
	assert.InDelta(t, limits.RowBytes+1000, len(got[0]), 999)
	assert.Contains(t, got[1], `"id":7`)
}

func TestNoDamagedByteTakesMuchMemory(t *testing.T) {
	good := withoutChecksums(write(t, someOrders, library.Compression(&library.Lz4Raw)))
	_, err := records(good)
	require.NoError(t, err)

	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for at := range good {
		damaged := bytes.Clone(good)
		damaged[at] = 0xff
		_, _ = records(damaged)
	}
	runtime.ReadMemStats(&after)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(len(good))<<17)
}

// withoutChecksums lets a fuzzer's changes reach the decoders, by setting each checksum to a 0 of the same length.
func withoutChecksums(data []byte) []byte {
	var protocol thrift.CompactProtocol
	for rest := data[len(parquet.Magic):]; ; {
		var header format.PageHeader
		reader := protocol.NewReaderFromBytes(rest)
		if err := thrift.NewDecoder(reader).Decode(&header); err != nil {
			return data
		}
		checksum := binary.AppendVarint(nil, int64(header.CRC))
		zero := append(bytes.Repeat([]byte{0x80}, len(checksum)-1), 0)
		copy(rest, bytes.Replace(rest, checksum, zero, 1))
		rest = rest[reader.BytesRead()+int(header.CompressedPageSize):]
	}
}

func FuzzFile(f *testing.F) {
	for _, codec := range codecs {
		for _, version := range []int{1, 2} {
			data := write(f, someOrders, library.Compression(codec), library.DataPageVersion(version))
			f.Add(withoutChecksums(data))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		objects, _ := records(data)
		for _, object := range objects {
			assert.True(t, len(object) > limits.RowBytes || json.Valid([]byte(object)), object)
		}
	})
}
