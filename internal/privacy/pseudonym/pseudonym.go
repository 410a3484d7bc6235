// Package pseudonym keeps e-mail addresses out of what recs stores.
//
// An address that serves as a customer's id has two disguises. Its digest needs no secret, so a collector
// that has never reached its cluster can archive it. Its pseudonym is a keyed hash of the digest, and is
// what the cluster's documents hold. Every other id is its own digest and pseudonym.
package pseudonym

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"strings"
)

const (
	digestPrefix    = "sha256:"
	digestLength    = len(digestPrefix) + 2*sha256.Size
	pseudonymPrefix = "email:"
	pseudonymBytes  = 12

	// Masked stands in a text for an address.
	Masked = "[email]"
)

// IsAddress reports whether a customer's id is, or holds, an e-mail address.
func IsAddress(id string) bool {
	return strings.IndexByte(id, '@') >= 0
}

func isDigest(id string) bool {
	return len(id) == digestLength && strings.HasPrefix(id, digestPrefix)
}

// Digest is the unkeyed disguise of an id. Spellings of an address that differ in case share it.
func Digest(id string) string {
	if !IsAddress(id) {
		return id
	}
	sum := sha256.Sum256([]byte(strings.ToLower(id)))
	return digestPrefix + hex.EncodeToString(sum[:])
}

// NeedsKey reports whether an id's pseudonym differs from it.
func NeedsKey(id string) bool {
	return IsAddress(id) || isDigest(id)
}

// Key is one shop's secret.
type Key string

// NewKey draws a key.
func NewKey() Key {
	return Key(rand.Text())
}

// Pseudonym is the keyed disguise of an id, or of its digest.
func (k Key) Pseudonym(id string) string {
	if !NeedsKey(id) {
		return id
	}
	mac := hmac.New(sha256.New, []byte(k))
	mac.Write([]byte(Digest(id)))
	return pseudonymPrefix + hex.EncodeToString(mac.Sum(nil)[:pseudonymBytes])
}

// An address may stand in a URL, with its @ escaped. The domain needs a dot, so that "mug@home" stays a query.
var addressPattern = regexp.MustCompile(
	`[\pL\pN._%+'-]+(@|%40)[\pL\pN-]+(\.[\pL\pN-]+)*\.\pL{2,}|` + digestPrefix + `[0-9a-f]{64}`)

// Mask replaces each address in a text, and each digest of one.
func Mask(text string) string {
	if !IsAddress(text) && !strings.Contains(text, "%40") && !strings.Contains(text, digestPrefix) {
		return text
	}
	return addressPattern.ReplaceAllLiteralString(text, Masked)
}
