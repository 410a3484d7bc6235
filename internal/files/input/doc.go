// Package input reads the files that people bring, compressed or not. It knows nothing of what their columns mean.
//
// Find turns arguments into files. A File is read either as JSON records (File.Records), or as a Table, which may be
// separated text, a workbook or JSON (format.go). A caller describes the columns that it wants in a Vocabulary, and
// Table.Resolve finds them. Numbers and Dates read the cells of one column, which as a whole settles their spelling.
//
// A row or record that cannot be used is visited with the reason in its Err. An error that is returned stops the file.
package input
