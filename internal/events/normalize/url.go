package normalize

import (
	"encoding/hex"
	"fmt"
	"strings"
	"unicode/utf8"
)

// unescape decodes a parameter of a URL. It keeps as typed a percent
// sign that begins no escape, and the escapes of bytes that are not UTF-8.
func unescape(escaped string) string {
	if !strings.ContainsAny(escaped, "%+") {
		return escaped
	}
	var plain strings.Builder
	for rest := percentDecoded(escaped); len(rest) > 0; {
		char, size := utf8.DecodeRune(rest)
		if char == utf8.RuneError && size == 1 {
			fmt.Fprintf(&plain, "%%%02X", rest[0])
		} else {
			plain.WriteRune(char)
		}
		rest = rest[size:]
	}
	return plain.String()
}

func percentDecoded(escaped string) []byte {
	const escapeLength = len("%20")
	decoded := make([]byte, 0, len(escaped))
	for rest := strings.ReplaceAll(escaped, "+", " "); rest != ""; {
		if rest[0] == '%' && len(rest) >= escapeLength {
			if longer, err := hex.AppendDecode(decoded, []byte(rest[1:escapeLength])); err == nil {
				decoded = longer
				rest = rest[escapeLength:]
				continue
			}
		}
		decoded = append(decoded, rest[0])
		rest = rest[1:]
	}
	return decoded
}
