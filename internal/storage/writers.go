package storage

// Writers are the running processes that write what names customers. An erasure waits for each of them.
type Writers struct {
	ByID map[string]Writer `json:"by_id"`
}

// Writer is one such process.
type Writer struct {
	// Job is what it does, such as "import".
	Job     string  `json:"job"`
	Process Process `json:"process"`
	// Confirmed is the revision of the tombstones that all its writes from now on honour.
	Confirmed int64 `json:"confirmed"`
	// Heartbeat rises while it has seen a newer revision and cannot confirm it yet.
	Heartbeat int64 `json:"heartbeat"`
}
