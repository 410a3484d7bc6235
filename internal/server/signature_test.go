package server

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

// Shops make signatures with their own code, so the form must never change.
func TestASignatureIsTheHMACOfTheIDAndTheExpiry(t *testing.T) {
	// printf 'ann\n1700000000' | openssl dgst -sha256 -hmac secret
	const want = "40d1d157ea7641dd4d8f660fb671e631ae7f8a66c89bf3288ea25f96857d09df"
	assert.Equal(t, want, Sign("secret", "ann", 1700000000))
}

func TestASignatureHoldsForOneCustomerAndForAWhile(t *testing.T) {
	const day = 24 * time.Hour
	good := signatureFor(signingSecret, "ann", time.Hour)
	longer := signatureFor(signingSecret, "ann", 30*day)
	assert.True(t, good.isValid(signingSecret, "ann"))
	assert.True(t, longer.isValid(signingSecret, "ann"))

	for name, bad := range map[string]signature{
		"expired":          signatureFor(signingSecret, "ann", -time.Second),
		"lasting too long": signatureFor(signingSecret, "ann", 32*day),
		"another customer": signatureFor(signingSecret, "bob", time.Hour),
		"another secret":   signatureFor("other", "ann", time.Hour),
		"a changed expiry": {expires: longer.expires, mac: good.mac},
		"no expiry":        {mac: good.mac},
		"no MAC":           {expires: good.expires},
	} {
		assert.False(t, bad.isValid(signingSecret, "ann"), name)
	}
}

func TestNoSignatureHoldsWithoutASecret(t *testing.T) {
	assert.False(t, signatureFor("", "ann", time.Hour).isValid("", "ann"))
}
