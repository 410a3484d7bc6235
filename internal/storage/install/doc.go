// Package install puts what recs needs into a cluster, upgrades it and removes it.
// It never touches what recs did not make, but for one field in a shop's own index of products.
package install
