package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"recs/internal/base/advice"
	"recs/internal/cluster"
	"recs/internal/ops/roles"
	"recs/internal/storage"
	"recs/internal/storage/install"
)

var printRoles = word(advice.Errorf("%s prints the roles", advice.Run("setup", advice.Named("print-roles"))))

// openSearchAdmin is the security plugin's built-in role that may do anything.
const openSearchAdmin = "all_access"

type privilegeLister interface {
	MissingPrivileges(ctx context.Context, wanted cluster.Privileges) ([]string, error)
	OwnRoles(ctx context.Context) ([]string, error)
}

// checkPrivileges may ask in both servers' ways, since a lesser role may not ask which server this is.
func checkPrivileges(ctx context.Context, lister privilegeLister, server cluster.Server, target roles.Target) verdict {
	unlisted := pass("the cluster does not list privileges; the self-test tries them")
	if result, err := checkOnElasticsearch(ctx, lister, target); err == nil {
		return result
	}
	if server.Elasticsearch {
		return unlisted
	}
	held, err := lister.OwnRoles(ctx)
	if err != nil {
		return unlisted
	}
	return checkOnOpenSearch(held, target.Names)
}

// checkOnElasticsearch names the least role that the user falls short of.
func checkOnElasticsearch(ctx context.Context, lister privilegeLister, target roles.Target) (verdict, error) {
	has := "none of recs's roles"
	for _, role := range roles.All {
		missing, err := lister.MissingPrivileges(ctx, role.OnElasticsearch(target))
		if err != nil {
			return verdict{}, err
		}
		name := role.Name(target.Names)
		if len(missing) > 0 {
			return warn(fmt.Sprintf("this user has %s, and for %s lacks %s; %s",
				has, name, strings.Join(missing, "; "), printRoles)), nil
		}
		has = "the privileges of " + name
	}
	return pass("this user may run every command"), nil
}

// checkOnOpenSearch goes by the roles' names, which is all that the plugin tells a user.
func checkOnOpenSearch(held []string, names storage.Names) verdict {
	greatest := roles.Setup.Name(names)
	for _, name := range []string{greatest, openSearchAdmin} {
		if slices.Contains(held, name) {
			return pass("this user has the role " + name + ", which is for every command")
		}
	}
	for _, role := range slices.Backward(roles.All) {
		if slices.Contains(held, role.Name(names)) {
			return warn(fmt.Sprintf("this user has the role %s, and the checks below need %s; %s",
				role.Name(names), greatest, printRoles))
		}
	}
	return warn("this user has none of recs's roles by name, so only the checks below tell what it may do; " +
		printRoles)
}

// ownIndex is the shop's own index of products.
type ownIndex struct {
	// names are its own and those of the indices behind it. There are none if the shop has no such index.
	names   []string
	verdict verdict
}

// checkOwnIndex reads from it and sees that a sync may patch it, since the self-test does neither.
func checkOwnIndex(ctx context.Context, shop *storage.Shop) ownIndex {
	kept, err := shop.Settings.Load(ctx)
	catalog := shop.Catalog(kept.Products)
	// The check of the installation tells why the settings cannot be read.
	if err != nil || !catalog.IsOwn() {
		return ownIndex{}
	}
	own := ownIndex{names: []string{catalog.Target()}}
	count, err := catalog.Count(ctx, cluster.Query{})
	if err != nil {
		own.verdict = fail(word(err))
		return own
	}
	indices, err := shop.Client().Indices(ctx, catalog.Target())
	if err != nil {
		own.verdict = fail(word(err))
		return own
	}
	for _, index := range indices {
		if index.Name != catalog.Target() {
			own.names = append(own.names, index.Name)
		}
	}
	if err := install.CheckProducts(ctx, shop, kept); err != nil {
		own.verdict = fail(word(err))
		return own
	}
	own.verdict = pass(fmt.Sprintf("%s can be read, and has %d documents", catalog.Target(), count))
	return own
}
