package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"recs/internal/ops/roles"
	"recs/internal/storage"
)

// printRoles sends no request, so it knows the shop's own index only from the flags and the configuration.
func printRoles(env *Env, productsIndex string, behindAlias []string) error {
	target := roles.Target{Names: storage.Names{Prefix: env.global.prefix}}
	switch {
	case productsIndex != "":
		target.Products = append(strings.Split(productsIndex, ","), behindAlias...)
		if len(behindAlias) == 0 {
			env.out.notef("If %s is an alias, name the indices behind it with --behind-alias.", productsIndex)
		}
	case len(behindAlias) > 0:
		return usagef("--behind-alias needs --products-index, which names the alias")
	default:
		env.out.notef("If your products are in an index of your own, name it with --products-index.")
	}
	return env.out.jsonLine(roles.RequestsFor(target))
}

// roleAdvice is a line that names the role that a command needs, or is empty.
func roleAdvice(cmd *cobra.Command) string {
	role, needsOne := roles.For(strings.TrimPrefix(cmd.CommandPath(), cmd.Root().Name()+" "))
	if !needsOne {
		return ""
	}
	command := cmd.CommandPath()
	if flag := cmd.Flag("sync"); flag != nil && flag.Value.String() == "true" {
		role = roles.Sync
		command += " --sync"
	}
	names := storage.Names{Prefix: cmd.Flag("prefix").Value.String()}
	return fmt.Sprintf("`%s` needs the role %s, which `recs setup --print-roles` prints.\n", command, role.Name(names))
}
