package delivery

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"recs/internal/base/advice"
	"recs/internal/base/rawjson"
	"recs/internal/events/archive"
	"recs/internal/files/input"
)

// The keys of a line of a rejects file, after input.ReasonColumn.
const (
	rejectFileKey = "recs_file"
	rejectLineKey = "recs_file_line"
	// rejectPrefixKey keeps a record that has neither id nor time the event that it was in its file.
	rejectPrefixKey = "recs_occurrence"
	rejectRecordKey = "record"

	rejectOpening = `{"` + input.ReasonColumn + `":`
)

// IsOwnLine reports whether a record is a line of an archive or of a rejects file.
func IsOwnLine(record string) bool {
	return archive.IsLine(record) || strings.HasPrefix(record, rejectOpening)
}

// AppendRejectLine appends the line of a rejects file, which can be mended and imported.
// That is done in a shell, so the reason names flags.
func AppendRejectLine(dst []byte, refusal Refusal, fileName string) []byte {
	line := rawjson.NewObject(dst)
	line.String(input.ReasonColumn, advice.Word(refusal.Reason, advice.AsFlag))
	line.String(rejectFileKey, fileName)
	line.Int(rejectLineKey, int64(refusal.Line))
	// A record that was rejected before is not wrapped twice.
	record := unwrapReject(refusal.Record.Record)
	if record.Err == nil {
		line.String(rejectPrefixKey, strconv.FormatUint(record.Prefix, 16))
		line.Raw(rejectRecordKey, record.JSON)
	} else {
		line.String(rejectRecordKey, record.JSON)
	}
	return append(line.Close(), '\n')
}

// unwrapReject gives the record within a line of a rejects file, and any other record as it is.
func unwrapReject(record input.Record) input.Record {
	if record.Err != nil || !strings.HasPrefix(record.JSON, rejectOpening) {
		return record
	}
	if prefix, err := strconv.ParseUint(gjson.Get(record.JSON, rejectPrefixKey).Str, 16, 64); err == nil {
		record.Prefix = prefix
	}
	record.JSON = gjson.Get(record.JSON, rejectRecordKey).String()
	record.Err = input.CheckObject(record.JSON)
	return record
}
