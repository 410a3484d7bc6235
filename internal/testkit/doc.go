// Package testkit gives tests and benchmarks a real cluster, the public data, a browser, and ways to break things.
// Nothing in the product may import it.
//
// What a test starts or stores through this package is stopped or removed when that test ends.
// Whatever needs a cluster begins with URL, which skips the test under -short.
package testkit
