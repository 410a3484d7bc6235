package parquet

import (
	"bytes"
	"errors"
	"hash/crc32"
	"io"
	"math/bits"

	"github.com/parquet-go/parquet-go/format"
)

// page is a stretch of a column's entries. An entry is a value, or the place of a null or of an empty list.
type page struct {
	entries int
	// These have a level for each entry, or are nil if all are 0.
	definitions, repetitions []byte
	// values is the dictionary if there are indexes.
	values  values
	indexes []int32
}

func (p *page) size() int {
	size := cap(p.definitions) + cap(p.repetitions) + 4*cap(p.indexes)
	if p.indexes == nil {
		size += p.values.size()
	}
	return size
}

// pageReader reads the pages of one chunk.
type pageReader struct {
	file       *File
	valueType  valueType
	highest    levels
	codec      format.CompressionCodec
	offset     int64
	dictionary values
}

// next reads the next page that has entries.
func (r *pageReader) next() (page, error) {
	for {
		header, body, err := r.readStored()
		if err != nil {
			return page{}, err
		}
		var read page
		switch {
		case header.Type == format.DictionaryPage && header.DictionaryPageHeader.Valid:
			err = r.readDictionary(header, body)
		case header.Type == format.DataPage && header.DataPageHeader.Valid:
			read, err = r.readVersion1(header, body)
		case header.Type == format.DataPageV2 && header.DataPageHeaderV2.Valid:
			read, err = r.readVersion2(header, body)
		case header.Type != format.IndexPage:
			err = errors.New("a page is of no known type")
		}
		if err != nil || read.entries > 0 {
			return read, err
		}
	}
}

// readStored reads the next page as it is in the file.
func (r *pageReader) readStored() (*format.PageHeader, []byte, error) {
	header, err := r.readHeader()
	if err != nil {
		return nil, nil, err
	}
	if err := checkHeader(header, r.file.size-r.offset); err != nil {
		return nil, nil, err
	}
	body := make([]byte, header.CompressedPageSize)
	if _, err := r.file.data.ReadAt(body, r.offset); err != nil {
		return nil, nil, err
	}
	r.offset += int64(len(body))
	if header.CRC != 0 && uint32(header.CRC) != crc32.ChecksumIEEE(body) {
		return nil, nil, errors.New("a page does not match its checksum")
	}
	return header, body, nil
}

// readHeader takes more and more bytes, since a header does not give its length, and may quote long values.
func (r *pageReader) readHeader() (*format.PageHeader, error) {
	const usualBytes, mostBytes = 256, 16 << 20
	for size := usualBytes; ; size *= 16 {
		encoded := make([]byte, size)
		filled, err := r.file.data.ReadAt(encoded, r.offset)
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		var header format.PageHeader
		length, err := decodeThrift(encoded[:filled], &header)
		if err == nil {
			r.offset += int64(length)
			return &header, nil
		}
		if filled < size || size >= mostBytes {
			return nil, errors.New("a page has no header")
		}
	}
}

func checkHeader(header *format.PageHeader, bytesLeft int64) error {
	stored := header.CompressedPageSize
	unpacked := header.UncompressedPageSize
	if min(stored, unpacked) < 0 || int64(stored) > bytesLeft {
		return errors.New("a page does not fit in the file")
	}
	if max(stored, unpacked) > maxPageBytes {
		return errLongPage
	}
	for _, count := range []int32{
		header.DictionaryPageHeader.V.NumValues, header.DataPageHeader.V.NumValues, header.DataPageHeaderV2.V.NumValues,
	} {
		if count < 0 {
			return errCounts
		}
		if count > maxPageValues {
			return overLimit("a page", maxPageValues, "values")
		}
	}
	return nil
}

func (r *pageReader) readDictionary(header *format.PageHeader, body []byte) error {
	data, err := decompress(r.codec, body, int(header.UncompressedPageSize))
	if err != nil {
		return err
	}
	r.dictionary, err = decodeValues(r.valueType, format.Plain, data, int(header.DictionaryPageHeader.V.NumValues))
	return err
}

// encodedPage is the parts of a page of either version, decompressed.
type encodedPage struct {
	entries                          int
	encoding                         format.Encoding
	repetitions, definitions, values []byte
}

func (r *pageReader) readVersion1(header *format.PageHeader, body []byte) (page, error) {
	data, err := decompress(r.codec, body, int(header.UncompressedPageSize))
	if err != nil {
		return page{}, err
	}
	about := header.DataPageHeader.V
	if about.NumValues == 0 {
		return page{}, nil
	}
	encoded := encodedPage{entries: int(about.NumValues), encoding: about.Encoding}
	encoded.repetitions, data, err = cutLevels(data, r.highest.repetition, about.RepetitionLevelEncoding)
	if err != nil {
		return page{}, err
	}
	encoded.definitions, encoded.values, err = cutLevels(data, r.highest.definition, about.DefinitionLevelEncoding)
	if err != nil {
		return page{}, err
	}
	return r.decode(encoded)
}

func cutLevels(data []byte, highest byte, encoding format.Encoding) (runs, rest []byte, err error) {
	if highest == 0 {
		return nil, data, nil
	}
	if encoding != format.RLE {
		return nil, nil, unknownEncoding(encoding)
	}
	return cutLengthPrefixed(data)
}

// readVersion2 reads a page whose levels are not compressed.
func (r *pageReader) readVersion2(header *format.PageHeader, body []byte) (page, error) {
	about := header.DataPageHeaderV2.V
	repetitionsEnd := int(about.RepetitionLevelsByteLength)
	levelsEnd := repetitionsEnd + int(about.DefinitionLevelsByteLength)
	room := min(len(body), int(header.UncompressedPageSize))
	if repetitionsEnd < 0 || levelsEnd < repetitionsEnd || levelsEnd > room {
		return page{}, errCounts
	}
	codec := r.codec
	if about.IsCompressed.Valid && !about.IsCompressed.V {
		codec = format.Uncompressed
	}
	data, err := decompress(codec, body[levelsEnd:], int(header.UncompressedPageSize)-levelsEnd)
	if err != nil {
		return page{}, err
	}
	return r.decode(encodedPage{
		entries:     int(about.NumValues),
		encoding:    about.Encoding,
		repetitions: body[:repetitionsEnd],
		definitions: body[repetitionsEnd:levelsEnd],
		values:      data,
	})
}

func (r *pageReader) decode(encoded encodedPage) (decoded page, err error) {
	decoded.entries = encoded.entries
	if highest := r.highest.repetition; highest > 0 {
		decoded.repetitions, err = decodeLevels(encoded.repetitions, encoded.entries, bits.Len8(highest))
		if err != nil {
			return page{}, err
		}
	}
	count := encoded.entries
	if highest := r.highest.definition; highest > 0 {
		decoded.definitions, err = decodeLevels(encoded.definitions, encoded.entries, bits.Len8(highest))
		if err != nil {
			return page{}, err
		}
		count = bytes.Count(decoded.definitions, []byte{highest})
	}
	//nolint:staticcheck // Spark and others still write the older name.
	if encoded.encoding == format.RLEDictionary || encoded.encoding == format.PlainDictionary {
		decoded.values = r.dictionary
		decoded.indexes, err = decodeIndexes(encoded.values, count, r.dictionary.count)
		return decoded, err
	}
	decoded.values, err = decodeValues(r.valueType, encoded.encoding, encoded.values, count)
	return decoded, err
}
