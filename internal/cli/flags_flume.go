package cli

import (
	"github.com/spf13/pflag"

	"recs/internal/events/flume"
)

func addFlumeFlags(flags *pflag.FlagSet, options *flume.Options) {
	flags.StringVar(&options.Listen, "flume-listen", "",
		"also take trusted events at this `address`, as Flume's Avro source does")
	flags.StringSliceVar(&options.Allow, "flume-allow", nil,
		"the only `addresses` and networks that may send there; this or --flume-client-ca is needed off loopback")
	flags.StringVar(&options.TLSCert, "flume-tls-cert", "", "a PEM `file` with the certificate chain for that address")
	flags.StringVar(&options.TLSKey, "flume-tls-key", "", "a PEM `file` with its key")
	flags.StringVar(&options.ClientCA, "flume-client-ca", "",
		"a PEM `file` of authorities, one of which must have signed each sender's certificate")
}

func flumeFlagsNeedAnAddress(options flume.Options) flagRule {
	return noEffect(options.Listen == "", "without --flume-listen",
		"flume-allow", "flume-tls-cert", "flume-tls-key", "flume-client-ca")
}
