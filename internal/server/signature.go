package server

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"time"
)

// maxSignatureLife keeps a mistaken expiry, such as one in milliseconds, from lasting for ever.
const maxSignatureLife = 31 * 24 * time.Hour

// Sign is the signature with which a customer's page may read their history until expires, in Unix seconds.
func Sign(secret, customerID string, expires int64) string {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(customerID + "\n" + strconv.FormatInt(expires, 10)))
	return hex.EncodeToString(mac.Sum(nil))
}

// signature is one as a caller gives it.
type signature struct {
	expires string
	mac     string
}

// isValid reports whether it was made with the secret for the subject, and has not expired.
func (s signature) isValid(secret, subject string) bool {
	if secret == "" {
		return false
	}
	expires, err := strconv.ParseInt(s.expires, 10, 64)
	if err != nil {
		return false
	}
	now := time.Now()
	if expires <= now.Unix() || expires >= now.Add(maxSignatureLife).Unix() {
		return false
	}
	return matchesSecret(s.mac, Sign(secret, subject, expires))
}
