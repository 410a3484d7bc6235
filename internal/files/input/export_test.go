package input

// FirstBlockBytes is where the first read of a file ends.
const FirstBlockBytes = firstBlockBytes
