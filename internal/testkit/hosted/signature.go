package hosted

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"
)

// This file shares no code with the signer, so that the two cannot be wrong in the same way.

const allowedSkew = 5 * time.Minute

var authorization = regexp.MustCompile(
	`^AWS4-HMAC-SHA256 Credential=(\w+)/([^,]+), ?SignedHeaders=([^,]+), ?Signature=([0-9a-f]{64})$`)

// faultInSignature checks Signature Version 4 against the bytes that arrived. It is empty for a good signature.
func faultInSignature(r *http.Request) string {
	parts := authorization.FindStringSubmatch(r.Header.Get("Authorization"))
	if parts == nil {
		return "Authorization header requires 'Credential' parameter."
	}
	accessKey, scope, signedHeaders, signature := parts[1], parts[2], parts[3], parts[4]
	if accessKey != AccessKey || r.Header.Get("X-Amz-Security-Token") != SessionToken {
		return "The security token included in the request is invalid."
	}
	stamp := r.Header.Get("X-Amz-Date")
	signedAt, err := time.Parse("20060102T150405Z", stamp)
	if err != nil || time.Since(signedAt).Abs() > allowedSkew {
		return "Signature expired: " + stamp
	}
	if scope != signedAt.Format("20060102")+"/"+Region+"/es/aws4_request" {
		return "Credential should be scoped to a valid region."
	}
	names := strings.Split(signedHeaders, ";")
	if !slices.Contains(names, "host") {
		return "'Host' must be a 'SignedHeader' in the AWS Authorization."
	}

	canonical := canonicalRequest(r, names)
	key := []byte("AWS4" + SecretKey)
	for step := range strings.SplitSeq(scope, "/") {
		key = keyedHash(key, step)
	}
	toSign := strings.Join([]string{"AWS4-HMAC-SHA256", stamp, scope, hash([]byte(canonical))}, "\n")
	if hex.EncodeToString(keyedHash(key, toSign)) != signature {
		// Like Amazon's, this answer repeats the request, with its session token.
		return "The request signature we calculated does not match the signature you provided.\n\n" + canonical
	}
	return ""
}

func canonicalRequest(r *http.Request, signedHeaders []string) string {
	// The path is encoded as it arrived, and so for the second time.
	path, _, _ := strings.Cut(r.RequestURI, "?")
	lines := []string{r.Method, strings.ReplaceAll(encode(path), "%2F", "/"), canonicalQuery(r)}
	for _, name := range signedHeaders {
		value := strings.Join(r.Header.Values(name), ",")
		if name == "host" {
			value = r.Host
		}
		lines = append(lines, name+":"+strings.Join(strings.Fields(value), " "))
	}
	lines = append(lines, "", strings.Join(signedHeaders, ";"), hash(peekBody(r)))
	return strings.Join(lines, "\n")
}

func canonicalQuery(r *http.Request) string {
	query := r.URL.Query()
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(query)) {
		for _, value := range slices.Sorted(slices.Values(query[name])) {
			pairs = append(pairs, encode(name)+"="+encode(value))
		}
	}
	return strings.Join(pairs, "&")
}

func encode(text string) string {
	const unreserved = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~"
	var encoded strings.Builder
	for _, b := range []byte(text) {
		if strings.IndexByte(unreserved, b) < 0 {
			fmt.Fprintf(&encoded, "%%%02X", b)
			continue
		}
		encoded.WriteByte(b)
	}
	return encoded.String()
}

func hash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

func keyedHash(key []byte, text string) []byte {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(text))
	return mac.Sum(nil)
}
