package parquet

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// A file begins and ends with one of these.
const (
	Magic          = "PAR1"
	EncryptedMagic = "PARE"
)

// footer has only the fields that are needed. The statistics would take several times the memory.
type footer struct {
	Schema     []format.SchemaElement     `thrift:"2,required"`
	RowGroups  []rowGroup                 `thrift:"4,required"`
	Encryption format.EncryptionAlgorithm `thrift:"8,optional"`
}

type rowGroup struct {
	Chunks []chunk `thrift:"1,required"`
	Rows   int64   `thrift:"3,required"`
}

// chunk is one column of a row group.
type chunk struct {
	OtherFile string     `thrift:"1,optional"`
	Pages     chunkPages `thrift:"3,optional"`
}

type chunkPages struct {
	Codec            format.CompressionCodec `thrift:"4,required"`
	Entries          int64                   `thrift:"5,required"`
	DataOffset       int64                   `thrift:"9,required"`
	DictionaryOffset int64                   `thrift:"11,optional"`
}

// start allows for the writers that give 0 as the offset of a page which they did not write.
func (p chunkPages) start() int64 {
	if p.DictionaryOffset > 0 && p.DictionaryOffset < p.DataOffset {
		return p.DictionaryOffset
	}
	return p.DataOffset
}

func readFooter(data io.ReaderAt, size int64) (*footer, error) {
	ending := make([]byte, lengthBytes+len(Magic))
	end := size - int64(len(ending))
	if end < int64(len(Magic)) {
		return nil, errCutOff
	}
	if _, err := data.ReadAt(ending, end); err != nil {
		return nil, err
	}
	length := int64(binary.LittleEndian.Uint32(ending))
	switch magic := string(ending[lengthBytes:]); {
	case magic == EncryptedMagic:
		return nil, errEncrypted
	case magic != Magic:
		return nil, errCutOff
	case length > end:
		return nil, explain(errors.New("its footer is longer than the file"))
	case length > maxFooterBytes:
		return nil, explain(overLimit("its footer", maxFooterBytes>>20, "MiB"))
	}
	encoded := make([]byte, length)
	if _, err := data.ReadAt(encoded, end-length); err != nil {
		return nil, err
	}
	var decoded footer
	if _, err := decodeThrift(encoded, &decoded); err != nil {
		return nil, explain(fmt.Errorf("footer: %w", err))
	}
	if decoded.Encryption.Value != nil {
		return nil, errEncrypted
	}
	return &decoded, nil
}

// decodeThrift decodes the struct that data begins with, and returns its length.
func decodeThrift(data []byte, into any) (int, error) {
	var protocol thrift.CompactProtocol
	walk := thriftWalk{reader: protocol.NewReaderFromBytes(data)}
	if err := walk.fields(0); err != nil {
		return 0, err
	}
	return walk.reader.BytesRead(), thrift.NewDecoder(protocol.NewReaderFromBytes(data)).Decode(into)
}

// thriftWalk checks that lists have the items that they claim, since the decoder makes room for them unseen.
type thriftWalk struct {
	reader  thrift.Reader
	structs int
}

func (w *thriftWalk) fields(depth int) error {
	for {
		field, err := w.reader.ReadField()
		if err != nil || field.Type == thrift.STOP {
			return err
		}
		// The value of a boolean field is in its type.
		if field.Type == thrift.TRUE || field.Type == thrift.FALSE {
			continue
		}
		if err := w.value(field.Type, depth+1); err != nil {
			return err
		}
	}
}

func (w *thriftWalk) value(kind thrift.Type, depth int) error {
	const deepest = 16
	if depth > deepest {
		return errors.New("the metadata is nested too deeply")
	}
	var err error
	switch kind {
	case thrift.TRUE, thrift.FALSE, thrift.I8:
		_, err = w.reader.ReadInt8()
	case thrift.I16, thrift.I32, thrift.I64:
		_, err = w.reader.ReadInt64()
	case thrift.DOUBLE:
		_, err = w.reader.ReadFloat64()
	case thrift.BINARY:
		_, err = w.reader.ReadBytes()
	case thrift.LIST:
		err = w.items(depth)
	case thrift.STRUCT:
		err = w.fields(depth)
	default:
		err = errors.New("the metadata has a value of no known type")
	}
	return err
}

func (w *thriftWalk) items(depth int) error {
	list, err := w.reader.ReadList()
	if err != nil {
		return err
	}
	for range list.Size {
		if err := w.value(list.Type, depth+1); err != nil {
			return err
		}
	}
	if list.Type == thrift.STRUCT {
		w.structs += int(list.Size)
	}
	if w.structs > maxFooterEntries {
		return overLimit("the metadata", maxFooterEntries, "entries")
	}
	return nil
}
