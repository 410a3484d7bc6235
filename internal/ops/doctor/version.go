package doctor

import (
	"recs/internal/cluster"
	"recs/internal/storage/install"
)

type release struct {
	major, minor, patch int
}

func (r release) isReachedBy(server cluster.Server) bool {
	return server.AtLeast(r.major, r.minor, r.patch)
}

var (
	oldestElasticsearch = release{major: 8, minor: 1}
	oldestOpenSearch    = release{major: 2, minor: 19}
)

// enrichFault is one that some releases of Elasticsearch have.
type enrichFault struct {
	since, mendedIn release
	outcome         string
	// effect follows the release's name in a sentence.
	effect string
}

var enrichFaults = []enrichFault{
	{
		since:    release{major: 8, minor: 9},
		mendedIn: release{major: 8, minor: 9, patch: 1},
		outcome:  Failed,
		effect:   "cannot execute a policy whose field holds objects; upgrade it",
	},
	{
		since:    release{major: 9, minor: 0},
		mendedIn: release{major: 9, minor: 0, patch: 7},
		outcome:  Warning,
		effect:   "can cache an old list while the policy executes; upgrade to 9.0.7 or later",
	},
	{
		since:    release{major: 9, minor: 1},
		mendedIn: release{major: 9, minor: 1, patch: 4},
		outcome:  Warning,
		effect: "does not see a re-executed policy, so the pipeline adds old lists until sync patches them; " +
			"upgrade to 9.1.4 or later",
	},
}

func checkVersion(server cluster.Server) verdict {
	name := server.String()
	if server.Serverless {
		return pass(name + ", where recs computes the lists itself: " + install.NoPivotsOnServerless)
	}
	if server.Version == "" {
		return warn(name + " hides its version; recs needs 2.19 or later")
	}
	oldest := oldestOpenSearch
	if server.Elasticsearch {
		oldest = oldestElasticsearch
	}
	if !oldest.isReachedBy(server) {
		return fail(name + " is too old; recs needs Elasticsearch 8.1 or OpenSearch 2.19, or later")
	}
	if !server.Elasticsearch {
		return pass(name + ", which has no pivots or enrich, so recs computes the lists and patches products itself")
	}
	for _, fault := range enrichFaults {
		if fault.since.isReachedBy(server) && !fault.mendedIn.isReachedBy(server) {
			return verdict{outcome: fault.outcome, detail: name + " " + fault.effect}
		}
	}
	return pass(name)
}
