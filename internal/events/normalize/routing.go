package normalize

import (
	"regexp"
	"slices"
	"strings"

	"recs/internal/events/event"
	"recs/internal/privacy/pseudonym"
)

// crawlerPattern matches the lower-case agents of crawlers. Nearly all of them say "bot" before a version or
// give a link to their keeper. A bare "bot" would take Cubot's phones too. HTTP libraries and headless
// browsers are no crawlers here, since shops' own backends and tests send events through them.
var crawlerPattern = regexp.MustCompile(`bot/|bot-|\bbot\b|\+https?://|crawl|spider|slurp|` +
	`(google|bing|apple|petal|yandex|duckduck|slack|telegram|twitter|pinterest|ads)bot|` +
	`googleother|google-inspectiontool|mediapartners-google|bingpreview|facebookexternalhit|meta-external|` +
	`lighthouse|pingdom|gtmetrix|ia_archiver`)

// maxJudgedAgents bounds the memory that senders of made-up agents can take.
const maxJudgedAgents = 10_000

// Routing decides which events go to the cluster as well as to the archive. It is not safe for concurrent use.
type Routing struct {
	config           Config
	ignoredCustomers map[string]bool
	ignoredAgents    map[string]bool
}

// NewRouting takes a configuration that passed its check.
func NewRouting(config Config) *Routing {
	r := &Routing{config: config, ignoredCustomers: make(map[string]bool), ignoredAgents: make(map[string]bool)}
	for _, id := range config.IgnoreCustomers {
		r.ignoredCustomers[pseudonym.Digest(id)] = id != ""
	}
	return r
}

// IndexesType reports whether events of a type are indexed. A favourite is a view too.
func (r *Routing) IndexesType(kind string) bool {
	if len(r.config.Index) == 0 || slices.Contains(r.config.Index, kind) {
		return true
	}
	return kind == event.Favourite && slices.Contains(r.config.Index, event.View)
}

// Indexes reports whether a record's event is indexed.
func (r *Routing) Indexes(p *Parsed) bool {
	return r.IndexesType(p.Type) && !r.ignoredCustomers[pseudonym.Digest(p.CustomerID)] && !r.ignoresAgent(p.Agent)
}

func (r *Routing) ignoresAgent(agent string) bool {
	if agent == "" {
		return false
	}
	ignored, judged := r.ignoredAgents[agent]
	if judged {
		return ignored
	}
	if len(r.ignoredAgents) == maxJudgedAgents {
		clear(r.ignoredAgents)
	}
	ignored = r.matchesAgent(strings.ToLower(agent))
	r.ignoredAgents[strings.Clone(agent)] = ignored
	return ignored
}

func (r *Routing) matchesAgent(agent string) bool {
	for _, part := range r.config.IgnoreAgents {
		if part != "" && strings.Contains(agent, strings.ToLower(part)) {
			return true
		}
	}
	return !r.config.CountCrawlers && crawlerPattern.MatchString(agent)
}
