// Package parquet reads the rows of a Parquet file as a stream, as cells or as JSON, holding a page of each column.
//
// The metadata and the encodings are parquet-go's. Its own reader is not used, since that allocates whatever a damaged
// file asks for. Here every size and count is checked against a limit before the library sees it.
package parquet
