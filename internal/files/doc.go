// Package files is the group of packages that read what a shop exports, and load it.
//
// Package input reads tables and JSON records, and knows nothing of what they mean. Packages orderfile and productfile
// know the names that shops give their columns, and make order lines, products and labels of the rows. Package importer
// tells the kind of each file, writes its rows through storage or hands its events to delivery, and keeps the rejects.
// Package eventfile makes a record of each row of a table of events, and package platform knows the platforms' exports.
//
// The invariants:
//   - Nothing is guessed. A file whose columns, dates or numbers can be read in two ways is refused with the way out.
//   - Every row is imported or rejected with its reason, and a rejects file can be mended and imported.
//   - A document's id follows from its row, so importing a file again adds nothing.
//   - Of an order file only the columns with a role are stored, and those that the operator asks to keep.
//   - A file is read as a stream, and the length of a row, the depth of a record and the number of columns are bounded.
package files
