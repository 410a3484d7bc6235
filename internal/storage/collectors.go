package storage

import "time"

// Collectors are the data folders that have fed the shop, by their ids. One stays listed while
// it is stopped, since its archive may hold a customer who is forgotten meanwhile.
type Collectors struct {
	ByID map[string]Collector `json:"by_id"`
	// ArchiveURLs are all that any collector has uploaded to. They outlast their collectors, as the files there do.
	ArchiveURLs []string `json:"archive_urls,omitempty"`
}

// Collector is what a collector last said of itself.
type Collector struct {
	Host   string `json:"host"`
	Folder string `json:"folder"`
	// Running is false after an orderly stop. After a kill it stays true.
	Running bool `json:"running"`
	// CustomerPath is where its records name their customer, if not under the usual keys.
	CustomerPath string `json:"customer_path,omitempty"`

	Scrub Scrub `json:"scrub"`
	// Heartbeat rises while it scrubs.
	Heartbeat int64 `json:"heartbeat"`

	// OldestWaiting is when it received the oldest event that is not indexed, if that is a while ago.
	OldestWaiting time.Time `json:"oldest_waiting,omitzero"`
	// SetAside is the number of events that an index refuses for now, and SetAsideReason the last reason.
	SetAside       int64  `json:"set_aside"`
	SetAsideReason string `json:"set_aside_reason,omitempty"`

	Upload Upload `json:"upload,omitzero"`
}

// Upload is where a collector sends its closed files, and how far behind it is.
type Upload struct {
	// URL holds no secret.
	URL string `json:"url"`
	// WaitingFiles are closed and not uploaded, and OldestWaiting is when the oldest was last written.
	WaitingFiles  int64     `json:"waiting_files"`
	OldestWaiting time.Time `json:"oldest_waiting,omitzero"`
	// Failure is why uploads fail.
	Failure string `json:"failure,omitempty"`
}

// Scrub is how far a collector has come in erasing forgotten customers from its files.
type Scrub struct {
	// Revision is the Tombstones.ForgetRevision that it has carried out.
	Revision int64 `json:"revision"`
	// Erased counts the archived events that it has ever erased.
	Erased int64 `json:"erased"`
	// Unreached names each file that it could not rewrite the last time, and why.
	Unreached []string `json:"unreached,omitempty"`
}
