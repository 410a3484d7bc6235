package input

import "errors"

// ErrStop ends a visit early without failing it.
var ErrStop = errors.New("stop reading")

func unlessStopped(err error) error {
	if errors.Is(err, ErrStop) {
		return nil
	}
	return err
}

// MissingError means that a required role has no column.
type MissingError struct {
	Roles []string
	// Found has the other roles.
	Found Columns

	cause error
}

func (e MissingError) Error() string { return e.cause.Error() }
func (e MissingError) Unwrap() error { return e.cause }

// ambiguousError means that no value of a column says how to read it.
type ambiguousError struct {
	cause error
}

func (e ambiguousError) Error() string { return e.cause.Error() }
func (e ambiguousError) Unwrap() error { return e.cause }

// Ambiguous reports whether a value could not be read because no value of its column says how.
// Such an error must stop the file, and not just reject one row.
func Ambiguous(err error) bool {
	_, ok := errors.AsType[ambiguousError](err)
	return ok
}
