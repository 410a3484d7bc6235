package tail

import "slices"

// recognition is what became of the files that were being read.
type recognition struct {
	// rotated has an entry for each file that was looked at, in the same order.
	rotated []rotatedFile
	// newFiles were not seen before, or have changed.
	newFiles []*logFile
	// holdsLive says that the file which was being followed may be among them.
	holdsLive bool
}

// recognise gives each rotated file its place. Where a log's lines are alike, several files can hold
// one place, and even the live file can seem to go on when it has been copied, emptied and filled again.
// So a place goes to a rotated file rather than the live one, and to none if it could go to two.
func recognise(before progress, files []*logFile) (recognition, error) {
	found := recognition{rotated: make([]rotatedFile, len(files))}
	unclaimed := slices.Clone(before.Rotated)
	var unknown []int
	for i, file := range files {
		at := slices.IndexFunc(unclaimed, func(known rotatedFile) bool { return known.Stamp == file.stamp })
		if at < 0 {
			unknown = append(unknown, i)
			continue
		}
		found.rotated[i] = unclaimed[at]
		found.rotated[i].Name = file.name
		unclaimed = slices.Delete(unclaimed, at, at+1)
	}
	var holders []int
	for _, i := range unknown {
		file := files[i]
		found.newFiles = append(found.newFiles, file)
		entry := &found.rotated[i]
		*entry = rotatedFile{Name: file.name, Stamp: file.stamp, WasLive: file.stamp.Inode == before.Live.Inode}
		holdsLive, err := holdsLivePlace(file, before.Live)
		if err != nil {
			return recognition{}, err
		}
		if holdsLive {
			holders = append(holders, i)
			continue
		}
		unclaimed, err = inherit(entry, file, unclaimed)
		if err != nil {
			return recognition{}, err
		}
	}
	found.holdsLive = len(holders) > 0
	if len(holders) == 1 {
		found.rotated[holders[0]].Place = before.Live
	}
	for i, file := range files {
		found.rotated[i].Place.Inode = file.stamp.Inode
	}
	return found, nil
}

func holdsLivePlace(file *logFile, live place) (bool, error) {
	if live.Offset == 0 {
		return false, nil
	}
	return file.holds(live)
}

// inherit gives a file the place that it had before it grew or was compressed, and returns the entries that are left.
func inherit(entry *rotatedFile, file *logFile, unclaimed []rotatedFile) ([]rotatedFile, error) {
	for at, known := range unclaimed {
		if !known.mayHaveGrownTo(file) && !known.mayBeCompressedIn(file) {
			continue
		}
		holds, err := file.holds(known.Place)
		if err != nil {
			return nil, err
		}
		if holds {
			entry.Place = known.Place
			entry.WasLive = known.WasLive && !file.isCompressed()
			return slices.Delete(unclaimed, at, at+1), nil
		}
	}
	return unclaimed, nil
}

// mayHaveGrownTo doubts a short copy, which the next copy may have overwritten with like lines.
func (known rotatedFile) mayHaveGrownTo(file *logFile) bool {
	if known.Stamp.Inode != file.stamp.Inode || known.Name != file.name || file.isCompressed() {
		return false
	}
	return known.WasLive || known.Place.Offset >= cheapBytes
}

// mayBeCompressedIn relies on the time, which gzip, zstd and logrotate keep, or for a long file on the name.
func (known rotatedFile) mayBeCompressedIn(file *logFile) bool {
	if !file.isCompressed() {
		return false
	}
	sameName := known.Name != file.name && known.Name == uncompressedName(file.name)
	return known.Stamp.Modified == file.stamp.Modified || sameName && known.Place.Offset >= cheapBytes
}
