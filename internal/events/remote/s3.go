package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"strings"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/minio/minio-go/v7/pkg/s3utils"
)

const (
	amazonEndpoint = "https://s3.amazonaws.com"
	s3Attempts     = 3
)

type s3Store struct {
	client *minio.Client
	bucket string
	// prefix is empty, or ends in a slash.
	prefix string
}

// openS3 writes an endpoint from the environment into the address, so that it means the same on every machine.
func openS3(address *url.URL, getenv func(string) string) (Store, error) {
	parameters := address.Query()
	named := cmp.Or(parameters.Get("endpoint"), getenv("AWS_ENDPOINT_URL_S3"), getenv("AWS_ENDPOINT_URL"))
	endpoint, err := parseEndpoint(cmp.Or(named, amazonEndpoint))
	if err != nil {
		return nil, err
	}
	if named != "" {
		parameters.Set("endpoint", endpoint.String())
		setParameters(address, parameters)
	}
	if err := s3utils.CheckValidBucketName(address.Host); err != nil {
		return nil, fmt.Errorf("in s3://BUCKET/FOLDER, a server goes in ?endpoint=: %w", err)
	}
	keyID := getenv("AWS_ACCESS_KEY_ID")
	secret := getenv("AWS_SECRET_ACCESS_KEY")
	if keyID == "" || secret == "" {
		return nil, errors.New("an archive in S3 needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY")
	}

	secure := endpoint.Scheme == "https"
	transport, err := minio.DefaultTransport(secure)
	if err != nil {
		return nil, err
	}
	transport.DialContext = dial
	client, err := minio.New(endpoint.Host, &minio.Options{
		Creds:     credentials.NewStaticV4(keyID, secret, getenv("AWS_SESSION_TOKEN")),
		Secure:    secure,
		Transport: transport,
		// Without one, the bucket is asked for its own.
		Region:     parameters.Get("region"),
		MaxRetries: s3Attempts,
	})
	if err != nil {
		return nil, err
	}
	return &s3Store{client: client, bucket: address.Host, prefix: strings.TrimLeft(address.Path+"/", "/")}, nil
}

func parseEndpoint(text string) (*url.URL, error) {
	text = strings.TrimSuffix(text, "/")
	endpoint, err := url.Parse(text)
	if err != nil || text != "https://"+endpoint.Host && text != "http://"+endpoint.Host {
		return nil, errors.New("write S3's endpoint as https://HOST[:PORT], with nothing else")
	}
	return endpoint, nil
}

func (s *s3Store) List(ctx context.Context) ([]Object, error) {
	var objects []Object
	options := minio.ListObjectsOptions{Prefix: s.prefix, Recursive: true}
	for listed := range s.client.ListObjectsIter(ctx, s.bucket, options) {
		if listed.Err != nil {
			return nil, listed.Err
		}
		if !strings.HasSuffix(listed.Key, "/") {
			name := strings.TrimPrefix(listed.Key, s.prefix)
			objects = append(objects, Object{Name: name, Size: listed.Size, Tag: listed.ETag})
		}
	}
	// A listing that was cancelled just ends.
	return objects, ctx.Err()
}

func (s *s3Store) ListOld(ctx context.Context) ([]Object, error) {
	var objects []Object
	options := minio.ListObjectsOptions{Prefix: s.prefix, Recursive: true, WithVersions: true}
	for listed := range s.client.ListObjectsIter(ctx, s.bucket, options) {
		if minio.ToErrorResponse(listed.Err).StatusCode == http.StatusNotImplemented {
			return nil, nil
		}
		if listed.Err != nil {
			return nil, listed.Err
		}
		if !listed.IsLatest && !listed.IsDeleteMarker {
			name := strings.TrimPrefix(listed.Key, s.prefix)
			objects = append(objects, Object{Name: name, Size: listed.Size, Version: listed.VersionID})
		}
	}
	return objects, ctx.Err()
}

func (s *s3Store) Open(ctx context.Context, object Object) (io.ReadCloser, error) {
	core := minio.Core{Client: s.client}
	options := minio.GetObjectOptions{VersionID: object.Version}
	content, _, _, err := core.GetObject(ctx, s.bucket, s.prefix+object.Name, options)
	if isMissingInS3(err) {
		return nil, fs.ErrNotExist
	}
	return content, err
}

func isMissingInS3(err error) bool {
	code := minio.ToErrorResponse(err).Code
	return code == "NoSuchKey" || code == "NoSuchVersion"
}

func (s *s3Store) Put(ctx context.Context, object Object, content *io.SectionReader) error {
	// The parts of an upload that was killed would stay in the bucket, out of a scrub's sight.
	options := minio.PutObjectOptions{DisableMultipart: true, SendContentMd5: true}
	if object.Tag != "" {
		options.SetMatchETag(object.Tag)
	}
	_, err := s.client.PutObject(ctx, s.bucket, s.prefix+object.Name, content, content.Size(), options)
	code := minio.ToErrorResponse(err).Code
	if code == "PreconditionFailed" || code == "ConditionalRequestConflict" || isMissingInS3(err) {
		return ErrChanged
	}
	return err
}

func (s *s3Store) Remove(ctx context.Context, object Object) error {
	options := minio.RemoveObjectOptions{VersionID: object.Version}
	err := s.client.RemoveObject(ctx, s.bucket, s.prefix+object.Name, options)
	if isMissingInS3(err) {
		return nil
	}
	return err
}
