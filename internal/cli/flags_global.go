package cli

import (
	"github.com/spf13/pflag"

	"recs/internal/cluster"
	"recs/internal/storage"
)

// globalFlags are those that every command takes.
type globalFlags struct {
	cluster    cluster.Config
	prefix     string
	configPath string
	json       bool
	verbose    bool
}

// clusterFlagNames are the flags that say which shop to reach, and how. Scripts give them to every command alike,
// so only the demo, which would seem to use them, refuses them.
var clusterFlagNames = []string{
	"url", "cloud-id", "prefix", "api-key", "username", "password", "sigv4-region", "ca-file", "timeout", "retry-for",
}

func (f *globalFlags) add(flags *pflag.FlagSet) {
	flags.SortFlags = false
	flags.StringSliceVar(&f.cluster.URLs, "url", nil,
		"the cluster's `URLs` (default ELASTICSEARCH_URL, then a running local node, then http://localhost:9200)")
	flags.StringVar(&f.prefix, "prefix", "recs", "the start of every name, so that shops can share a cluster")
	flags.BoolVar(&f.json, "json", false, "print the result as JSON")
	flags.StringVar(&f.configPath, "config", "",
		"the configuration `file` (default recs.yaml here, in ~/.config/recs or in /etc/recs)")
	flags.StringVar(&f.cluster.APIKey, "api-key", "",
		"an encoded API key; RECS_API_KEY keeps it out of the process list")
	flags.StringVar(&f.cluster.Username, "username", "", "the user for basic authentication")
	flags.StringVar(&f.cluster.Password, "password", "",
		"that user's password; RECS_PASSWORD keeps it out of the process list")
	flags.StringVar(&f.cluster.CloudID, "cloud-id", "", "an Elastic Cloud ID, in place of --url")
	flags.StringVar(&f.cluster.SigningRegion, "sigv4-region", "",
		"sign requests for Amazon OpenSearch Service in this `region`, or none (default from a domain's host name)")
	flags.StringVar(&f.cluster.CAFile, "ca-file", "", "a PEM `file` with the cluster's certificate authority")
	durationVar(flags, &f.cluster.Timeout, "timeout", cluster.DefaultTimeout, "the limit on one request")
	durationVar(flags, &f.cluster.Patience, "retry-for", cluster.DefaultPatience, "how long to retry a failing request")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "log more")
}

// settle lets a typed --url beat a configured cloud id, and checks the flags.
func (f *globalFlags) settle(typed typedFlags) error {
	if typed.has("url") && !typed.has("cloud-id") {
		f.cluster.CloudID = ""
	}
	if !storage.ValidPrefix(f.prefix) {
		return usagef(`--prefix %q must be up to 40 lower-case letters, digits, "-", "_" or ".", `+
			`and not contain "-events"`, f.prefix)
	}
	return typed.refuse(
		noEffect(f.cluster.CloudID != "", "with --cloud-id", "url"),
		noEffect(f.cluster.APIKey != "", "with an API key, which is sent instead", "username", "password"),
	)
}
