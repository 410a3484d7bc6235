package rawjson

import (
	"strconv"
	"time"

	"github.com/tidwall/gjson"
)

// AppendDate appends a time in epoch milliseconds as a JSON string in RFC 3339, with three decimals.
func AppendDate(dst []byte, millis int64) []byte {
	at := time.UnixMilli(millis).UTC()
	dst = append(dst, '"')
	// Only the standard layouts are formatted quickly, and none has exactly three decimals.
	dst = at.AppendFormat(dst, time.RFC3339)
	dst = dst[:len(dst)-len("Z")]
	fraction := at.Nanosecond() / 1e6
	return append(dst, '.', byte('0'+fraction/100), byte('0'+fraction/10%10), byte('0'+fraction%10), 'Z', '"')
}

// dateLayouts are the forms of a cluster's strict_date_optional_time.
var dateLayouts = []string{
	time.RFC3339, "2006-01-02T15:04:05", time.DateOnly, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07",
	"2006-01-02T15:04Z07:00", "2006-01-02T15:04", "2006-01-02T15", "2006-01", "2006",
}

// Millis reads a date as a cluster would index it, or gives 0.
func Millis(value gjson.Result) int64 {
	if value.Type != gjson.String {
		return value.Int()
	}
	for _, layout := range dateLayouts {
		if parsed, err := time.Parse(layout, value.Str); err == nil {
			return parsed.UnixMilli()
		}
	}
	millis, _ := strconv.ParseFloat(value.Str, 64)
	return int64(millis)
}
