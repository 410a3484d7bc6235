// Package privacy finds, shows and erases all that recs holds on one customer.
// Below it, pseudonym disguises e-mail addresses, guard holds writers to the tombstones, and erase deletes.
//
// The invariants:
//   - The tombstone comes first, and every writer honours it before anything is deleted.
//   - An erasure succeeds only if the customer is gone from the cluster and from every collector's folder.
//   - An erasure that is cut short is finished by running it again.
//   - No e-mail address is stored in clear as a customer's id or as a query.
package privacy
