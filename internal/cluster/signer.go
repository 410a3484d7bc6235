package cluster

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	awsconfig "github.com/aws/aws-sdk-go-v2/config"
)

const (
	// signingService is the name of Amazon OpenSearch Service in a signature.
	signingService = "es"
	// renewalMargin keeps temporary credentials from expiring while a request is on its way.
	renewalMargin = time.Minute
)

var errNoAWSCredentials = errors.New("found no AWS credentials")

// signer adds Signature Version 4. It is the last step before the wire, so it signs each try anew,
// for the node that was chosen and over the very bytes that are sent, compressed or not.
type signer struct {
	next   http.RoundTripper
	region string
	v4     *v4.Signer
	// settings are first read for the first request.
	settings func() (aws.Config, error)
}

func newSigner(next http.RoundTripper, region string) signer {
	renewEarly := func(options *aws.CredentialsCacheOptions) { options.ExpiryWindow = renewalMargin }
	load := func() (aws.Config, error) {
		// The settings outlive the request that first needs them.
		return awsconfig.LoadDefaultConfig(context.Background(),
			awsconfig.WithRegion(region), awsconfig.WithCredentialsCacheOptions(renewEarly))
	}
	return signer{next: next, region: region, v4: v4.NewSigner(), settings: sync.OnceValues(load)}
}

func (s signer) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx := request.Context()
	body, err := takeBody(request)
	if err != nil {
		return nil, fmt.Errorf("read a request to sign it: %w", err)
	}
	credentials, err := s.credentials(ctx)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errNoAWSCredentials, err)
	}

	signed := request.Clone(ctx)
	if len(body) > 0 {
		signed.Body = io.NopCloser(bytes.NewReader(body))
		signed.ContentLength = int64(len(body))
	}
	sum := sha256.Sum256(body)
	digest := hex.EncodeToString(sum[:])
	signed.Header.Set("X-Amz-Content-Sha256", digest)
	if err := s.v4.SignHTTP(ctx, credentials, signed, digest, signingService, s.region, time.Now()); err != nil {
		return nil, fmt.Errorf("sign a request: %w", err)
	}
	return s.next.RoundTrip(signed)
}

func (s signer) credentials(ctx context.Context) (aws.Credentials, error) {
	settings, err := s.settings()
	if err != nil {
		return aws.Credentials{}, err
	}
	return settings.Credentials.Retrieve(ctx)
}

func takeBody(request *http.Request) ([]byte, error) {
	if request.Body == nil {
		return nil, nil
	}
	defer request.Body.Close()
	return io.ReadAll(request.Body)
}
