package tail

import (
	"bufio"
	"bytes"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/zeebo/xxh3"

	"recs/internal/files/input"
)

// format1Place knew its file by the first line alone.
type format1Place struct {
	Head uint64 `json:"head"`
	// At is when the log was last read to its end, or else when following began.
	At time.Time `json:"at"`
}

// upgradeFormat1 begins again at the start of the file that the place was in, whose records' prefixes are unknown.
func upgradeFormat1(saved []byte, logPath string) (progress, error) {
	var old format1Place
	if json.Unmarshal(saved, &old) != nil {
		return progress{}, nil
	}
	upgraded := progress{Horizon: old.At}
	entries, err := listRotated(logPath)
	if err != nil {
		return progress{}, err
	}
	// The file may have been last written to long before, and renamed while only partly read.
	slices.SortFunc(entries, func(a, b folderEntry) int { return b.info.ModTime().Compare(a.info.ModTime()) })
	for _, entry := range entries {
		if entry.info.ModTime().Before(old.At) && format1Head(entry.path) == old.Head {
			upgraded.Horizon = entry.info.ModTime()
			break
		}
	}
	return upgraded, nil
}

// format1Head is 0 for a file without a whole first line, as it is for one that cannot be read.
func format1Head(path string) uint64 {
	const peeked, hashed = 4096, 1024
	var head uint64
	_ = (&input.File{Name: path}).Bytes(func(content *bufio.Reader) error {
		start, _ := content.Peek(peeked)
		line, _, whole := bytes.Cut(start, []byte("\n"))
		if whole || len(start) == peeked {
			head = xxh3.Hash(line[:min(len(line), hashed)]) | 1
		}
		return nil
	})
	return head
}
