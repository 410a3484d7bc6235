package cluster

import (
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"recs/internal/base/advice"
)

// NoSigning is the Config.SigningRegion that sends requests unsigned, whatever the host.
const NoSigning = "none"

const regionPattern = `[a-z]{2,}(?:-[a-z]+)+-\d+`

var (
	regionName = regexp.MustCompile(`^` + regionPattern + `$`)
	// domainHosts are the endpoints of a domain, for IPv4 and for dual stack. Each captures the region.
	domainHosts = []*regexp.Regexp{
		regexp.MustCompile(`\.(` + regionPattern + `)\.es\.amazonaws\.com(?:\.cn)?$`),
		regexp.MustCompile(`\.aos\.(` + regionPattern + `)\.on\.aws$`),
	}
	collectionHost = regexp.MustCompile(`\.aoss\.(?:amazonaws\.com(?:\.cn)?|` + regionPattern + `\.on\.aws)$`)
)

var errCollection = errors.New("recs cannot work on Amazon OpenSearch Serverless, which has no refresh, scroll or " +
	"delete by query; use a domain of Amazon OpenSearch Service")

func hostOf(address *url.URL) string {
	return strings.TrimSuffix(strings.ToLower(address.Hostname()), ".")
}

func isCollection(address *url.URL) bool {
	return collectionHost.MatchString(hostOf(address))
}

// domainRegion is empty for an address that is not plainly a domain's.
func domainRegion(address *url.URL) string {
	for _, pattern := range domainHosts {
		if found := pattern.FindStringSubmatch(hostOf(address)); found != nil {
			return found[1]
		}
	}
	return ""
}

// regionToSignFor is empty where requests are not to be signed.
func (c Config) regionToSignFor(addresses []*url.URL) (string, error) {
	hasUser := func(address *url.URL) bool { return address.User != nil }
	hasCredentials := c.APIKey != "" || c.Username != "" || slices.ContainsFunc(addresses, hasUser)
	option := advice.Named("sigv4-region")
	switch {
	case c.SigningRegion == NoSigning, c.SigningRegion == "" && hasCredentials:
		return "", nil
	case c.SigningRegion == "":
		return commonRegion(addresses), nil
	case !regionName.MatchString(c.SigningRegion):
		return "", advice.Errorf("%s must be a region such as eu-west-1, or %s", option, NoSigning)
	case hasCredentials:
		return "", advice.Errorf("a signed request carries no password or API key; give either those or %s", option)
	}
	return c.SigningRegion, nil
}

// commonRegion is empty unless all the addresses are of domains in one region.
func commonRegion(addresses []*url.URL) string {
	var regions []string
	for _, address := range addresses {
		regions = append(regions, domainRegion(address))
	}
	if len(slices.Compact(regions)) != 1 {
		return ""
	}
	return regions[0]
}

// gatewayRefusal is the Error.Type of an answer from Amazon's gateway, which a request meets before the cluster.
const gatewayRefusal = "amazon_gateway"

// gatewayReasons explain the gateway's messages, the more particular first.
// The messages themselves are not repeated, since one of them echoes the session token.
var gatewayReasons = []struct{ phrase, reason string }{
	{
		phrase: "signature we calculated",
		reason: "the signature does not match; check the secret key, and that no proxy changes the request or its host",
	},
	{
		phrase: "anonymous is not authorized",
		reason: "the domain takes no unsigned requests from here; set RECS_SIGV4_REGION, and no password or API key",
	},
	{phrase: "is not authorized", reason: "the domain's access policy and IAM must allow this identity es:ESHttp*"},
	{phrase: "security token included", reason: "the AWS credentials are unknown or have expired"},
	{phrase: "Signature expired", reason: "this machine's clock is behind"},
	{phrase: "Signature not yet current", reason: "this machine's clock is ahead"},
	{phrase: "scoped to a valid region", reason: "the domain is in another region; correct RECS_SIGV4_REGION"},
	{phrase: "' is not allowed", reason: "Amazon OpenSearch Service does not offer this API"},
}

// gatewayReason is empty for a reply that is not known as the gateway's.
func gatewayReason(reply string) string {
	message := gjson.Get(reply, "message").Str + gjson.Get(reply, "Message").Str
	for _, known := range gatewayReasons {
		if strings.Contains(message, known.phrase) {
			return known.reason
		}
	}
	return ""
}

var unbalancedCopies = regexp.MustCompile(`multiple of total awareness attributes \[(\d+)\]`)

// ZonesWanted is the number of zones, if err refuses an index for copies that do not spread evenly over them,
// as Amazon's domains with standby do. Otherwise it is 0.
func ZonesWanted(err error) int {
	failure, ok := errors.AsType[*Error](err)
	if !ok {
		return 0
	}
	found := unbalancedCopies.FindStringSubmatch(failure.Reason)
	if found == nil {
		return 0
	}
	zones, _ := strconv.Atoi(found[1])
	return zones
}
