package input

import (
	"bufio"
	"bytes"
	"path/filepath"
	"regexp"
	"strings"
)

// whyHidden says why a file or folder is passed over whatever it holds, or is empty.
func whyHidden(name string) string {
	switch {
	case strings.HasPrefix(name, "."):
		return "it is hidden"
	case strings.HasPrefix(name, "_"):
		return "a name that begins with _ marks a job's own files"
	case strings.HasPrefix(name, "~$"):
		return "it is a spreadsheet's lock file"
	case strings.HasPrefix(name, RejectsPrefix):
		return "it is a rejects file; name it to import it"
	}
	return ""
}

// These match names in lower case.
var (
	// rotation is what rotating a file adds to its name: numbers, dates, times and compression.
	rotation = regexp.MustCompile(`([._-]\d[\dtz:+]*)*(\.gz|\.zst|\.zstd)?$`)

	dataExtension    = regexp.MustCompile(`\.(csv|tsv|tab|psv|txt|json|jsonl|ndjson|log|xlsx|parquet|parq|pq)$`)
	feedExtension    = regexp.MustCompile(`\.(xml|rss|atom)$`)
	tableExtension   = regexp.MustCompile(`\.(csv|tsv|tab|psv|xlsx)([^a-z]|$)`)
	archiveExtension = regexp.MustCompile(`\.(zip|tar|tgz|bz2|xz|lz4|7z|rar|snappy)$`)

	logWord    = regexp.MustCompile(`(^|[^a-z])(logs?|clicks?|events?|flumedata)([^a-z]|$)`)
	notes      = regexp.MustCompile(`^(readme|(licen[cs]e|changelog|notice|(md5|sha\d+)sums?)(\.|$))`)
	unfinished = regexp.MustCompile(`\.(tmp|temp|part|partial|filepart|crdownload|download|inprogress|_copying_)$`)
	backup     = regexp.MustCompile(`\.(bak|backup|orig|save|swp)(\.|$)|[~#]$`)
	old        = regexp.MustCompile(`\.old(\.|$)`)
)

// isLogName reports whether a file's name says that it is a log, and no table.
func isLogName(name string) bool {
	name = strings.ToLower(name)
	return logWord.MatchString(name) && !tableExtension.MatchString(name)
}

// whyNotData says why a file of a folder is passed over, or is empty.
func whyNotData(file *File) string {
	name := strings.ToLower(filepath.Base(file.Name))
	stem := rotation.ReplaceAllString(name, "")
	switch {
	case notes.MatchString(name):
		return "it holds notes, not data"
	case unfinished.MatchString(stem):
		return "it may be half written; name it to import it"
	// A log's older events still count, where an older export would undo the newer one.
	case backup.MatchString(stem), old.MatchString(stem) && !isLogName(name):
		return "it may be a stale copy; name it to import it"
	case dataExtension.MatchString(stem), !strings.Contains(stem, "."), holdsParquet(file):
		return ""
	case archiveExtension.MatchString(stem):
		return "recs unpacks only gzip and zstd; unpack it to import it"
	case feedExtension.MatchString(stem) && mayHoldFeed(file):
		return ""
	case isLogName(name) && (old.MatchString(stem) || mayHoldRecords(file)):
		return ""
	}
	return "its name is not that of a CSV, JSON, Parquet, .xlsx or log file; name it to import it"
}

// holdsParquet finds the files that are named for their codec, such as part-0.snappy.
func holdsParquet(file *File) bool {
	found, err := file.isParquet()
	return err == nil && found
}

// mayHoldRecords is true also of a file that cannot be read, whose import then says why.
func mayHoldRecords(file *File) bool {
	found := true
	_ = file.Bytes(func(content *bufio.Reader) error {
		start, _ := content.Peek(content.Size())
		found = looksLikeJSON.Match(bytes.TrimLeft(start, betweenRecords))
		return nil
	})
	return found
}

// WhyLeftOut says why a file at some path within a folder is passed over, or is empty.
func WhyLeftOut(within string, file *File) string {
	for name := range strings.SplitSeq(within, "/") {
		if reason := whyHidden(name); reason != "" {
			return reason
		}
	}
	return whyNotData(file)
}
