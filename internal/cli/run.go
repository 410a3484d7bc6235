package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// Main runs recs in this process and returns its exit code.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// The first signal asks the command to stop. A second one kills it at once.
	context.AfterFunc(ctx, stop)

	env := &Env{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv}
	return Run(ctx, env, os.Args[1:])
}

// Run runs one command line. It prints any error, once, and returns the exit code. An Env serves one run.
func Run(ctx context.Context, env *Env, arguments []string) int {
	root := NewRoot(env)
	root.SetArgs(arguments)
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return exitDone
	}
	if !env.started {
		err = asUsage(err)
	}
	return reportFailure(env.Stderr, cmd, err)
}
