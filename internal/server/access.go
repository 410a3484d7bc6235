package server

import "net/http"

// access is who may call a route. The admin may call all.
type access int

// The zero value is the strictest.
const (
	adminOnly access = iota
	// staff is the admin or a viewer. Its handlers must keep customers' own data from a viewer, by askedByAdmin.
	staff
	// customer is whoever holds the shop's signature of the id in the path.
	customer
	storefront
	// eventSender is the storefront, or a holder of the ingest key.
	eventSender
	anyone
)

// level is what an access means to callers. credentials.allows decides who has it.
type level struct {
	// refusal tells a caller who is turned away what to send.
	refusal string
	// schemes are the credentials that /openapi.json names.
	schemes []string
	// cacheable replies are not marked no-store.
	cacheable bool
}

var levels = map[access]level{
	adminOnly: {
		refusal: "give the admin token as Authorization: Bearer TOKEN",
		schemes: []string{adminTokenScheme},
	},
	staff: {
		refusal: "give the admin's or the viewer's token as Authorization: Bearer TOKEN",
		schemes: []string{adminTokenScheme, viewerTokenScheme},
	},
	customer: {
		refusal: "give ?expires= and ?signature= made for this customer, or the admin token",
		schemes: []string{signatureScheme, adminTokenScheme},
	},
	storefront: {
		refusal:   "give the storefront key as ?key=",
		schemes:   []string{storefrontKeyScheme, adminTokenScheme, viewerTokenScheme},
		cacheable: true,
	},
	eventSender: {
		refusal: "give the storefront key as ?key=, or the ingest key as Authorization: Bearer KEY",
		schemes: []string{storefrontKeyScheme, ingestKeyScheme, adminTokenScheme},
	},
	anyone: {},
}

func (c *credentials) allows(who access, r *http.Request) bool {
	switch who {
	case anyone:
		return true
	case staff:
		return c.isStaff(r)
	case storefront:
		return c.isStorefront(r) || c.isStaff(r)
	case eventSender:
		return c.isStorefront(r) || c.sendsTrustedEvents(r) || c.isAdmin(r)
	case customer:
		return c.hasSignature(r.URL.Query(), r.PathValue("id")) || c.isAdmin(r)
	default:
		return c.isAdmin(r)
	}
}
