// Package cli is the command line. It alone knows cobra, viper and how flags are spelt.
//
// Run parses a command line, Env.start fills the flags that were not typed from variables and recs.yaml, and the
// command's run function checks its flags, calls a feature and prints the result.
//
// The files:
//   - root.go lists the commands. Each has a cmd_*.go with its constructor, options and run function.
//   - flags_*.go hold the flags that several commands share. The settings of lists are in settings_table.go.
//   - config*.go read variables and recs.yaml, and typed.go refuses typed flags that would have no effect.
//   - printer.go and table.go print, and errors.go words errors and chooses the exit code.
//
// The invariants:
//   - Help needs no cluster.
//   - A typed flag has an effect or is refused. A configured value serves many commands, and is never refused so.
//   - The result goes to stdout, and everything else to stderr.
//   - Every error is put into words by the function word, so that it names options as flags.
package cli
