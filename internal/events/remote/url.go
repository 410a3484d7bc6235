package remote

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
)

const (
	schemeHDFS = "hdfs"
	schemeS3   = "s3"

	urlForms = "hdfs://[USER@]HOST:PORT/FOLDER[?standby=HOST:PORT] or " +
		"s3://BUCKET/FOLDER[?region=REGION&endpoint=https://HOST]"
)

// IsURL tells a URL from a path on this machine.
func IsURL(name string) bool {
	return strings.Contains(name, "://")
}

// Open checks a URL and finds its credentials. It sends no request.
// No error repeats the URL, in which someone may have put a secret.
func Open(rawURL string, getenv func(string) string) (*Archive, error) {
	address, err := parseURL(rawURL)
	if err != nil {
		return nil, err
	}
	open := openS3
	if address.Scheme == schemeHDFS {
		open = openHDFS
	}
	store, err := open(address, getenv)
	if err != nil {
		return nil, err
	}
	return New(address, store), nil
}

func parseURL(rawURL string) (*url.URL, error) {
	address, err := url.Parse(rawURL)
	if err != nil || address.Host == "" || address.Fragment != "" {
		return nil, errors.New("write the archive's URL as " + urlForms)
	}
	_, hasPassword := address.User.Password()
	if hasPassword || address.User != nil && address.Scheme == schemeS3 {
		return nil, errors.New("the archive's URL is shown and stored, so it takes no secrets; " +
			"S3's keys go in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY")
	}
	var known []string
	switch address.Scheme {
	case schemeHDFS:
		known = []string{"standby"}
	case schemeS3:
		known = []string{"endpoint", "region"}
	default:
		return nil, fmt.Errorf("recs has no archive in %s://; write %s", address.Scheme, urlForms)
	}
	parameters, err := url.ParseQuery(address.RawQuery)
	if err != nil {
		return nil, errors.New("write the archive's URL as " + urlForms)
	}
	for name := range parameters {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("the archive's URL takes no %q; write %s", name, urlForms)
		}
	}
	address.Path = path.Clean("/" + address.Path)
	setParameters(address, parameters)
	return address, nil
}

// setParameters spells them in one way, and leaves an endpoint readable.
func setParameters(address *url.URL, parameters url.Values) {
	address.RawQuery = strings.NewReplacer("%3A", ":", "%2F", "/").Replace(parameters.Encode())
}
