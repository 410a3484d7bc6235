package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"recs/internal/cluster"
	"recs/internal/events/datadir"
	"recs/internal/ops/localnode"
	"recs/internal/ops/upgrade"
	"recs/internal/storage"
	"recs/internal/storage/install"
)

// Env is what commands know of the world, and the flags that all of them take.
type Env struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Getenv         func(string) string

	cluster    cluster.Config
	prefix     string
	configPath string
	json       bool
	verbose    bool
	sections   sections
	typed      typedFlags
	answers    *bufio.Reader
	// started says that the command line was understood.
	started bool
}

func (e *Env) addFlags(flags *pflag.FlagSet) {
	flags.SortFlags = false
	flags.StringSliceVar(&e.cluster.URLs, "url", nil, "the cluster's `URLs` (default ELASTICSEARCH_URL, then a running local node, then http://localhost:9200)")
	flags.StringVar(&e.prefix, "prefix", "recs", "the start of every name, so that shops can share a cluster")
	flags.BoolVar(&e.json, "json", false, "print the result as JSON")
	flags.StringVar(&e.configPath, "config", "", "the configuration `file` (default recs.yaml here, in ~/.config/recs or in /etc/recs)")
	flags.StringVar(&e.cluster.APIKey, "api-key", "", "an encoded API key; RECS_API_KEY keeps it out of the process list")
	flags.StringVar(&e.cluster.Username, "username", "", "the user for basic authentication")
	flags.StringVar(&e.cluster.Password, "password", "", "that user's password; RECS_PASSWORD keeps it out of the process list")
	flags.StringVar(&e.cluster.CloudID, "cloud-id", "", "an Elastic Cloud ID, in place of --url")
	flags.StringVar(&e.cluster.CAFile, "ca-file", "", "a PEM `file` with the cluster's certificate authority")
	durationVar(flags, &e.cluster.Timeout, "timeout", cluster.DefaultTimeout, "the limit on one request")
	durationVar(flags, &e.cluster.Patience, "retry-for", cluster.DefaultPatience, "how long to retry a failing request")
	flags.BoolVarP(&e.verbose, "verbose", "v", false, "log more")
}

func (e *Env) start(command *cobra.Command) error {
	e.typed = noteTyped(command.Flags())
	urlGiven := command.Flags().Changed("url") && !command.Flags().Changed("cloud-id")
	if err := e.configure(command); err != nil {
		return err
	}
	if urlGiven {
		e.cluster.CloudID = ""
	}
	if !storage.ValidPrefix(e.prefix) {
		return fmt.Errorf(`--prefix %q must be up to 40 lower-case letters, digits, "-", "_" or ".", `+
			`and not contain "-events"`, e.prefix)
	}
	if err := e.refuseOverruledConnectionFlags(); err != nil {
		return err
	}
	output := e.Stderr
	if isTerminal(output) {
		output = zerolog.ConsoleWriter{Out: output, TimeFormat: time.TimeOnly}
	}
	logger := zerolog.New(zerolog.SyncWriter(output)).Level(zerolog.InfoLevel).With().Timestamp().Logger()
	if e.verbose {
		logger = logger.Level(zerolog.DebugLevel)
	}
	command.SetContext(logger.WithContext(command.Context()))
	e.started = true
	return nil
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// store sends no request.
func (e *Env) store(ctx context.Context) (*storage.Shop, error) {
	config := e.cluster
	if len(config.URLs) == 0 && config.CloudID == "" {
		url := e.Getenv("ELASTICSEARCH_URL")
		if url == "" {
			url = cmp.Or(localnode.Default(e.Getenv).URL(ctx), "http://localhost:9200")
		}
		config.URLs = strings.Split(url, ",")
	}
	if (config.Username == "") != (config.Password == "") {
		return nil, usagef("give both RECS_USERNAME and RECS_PASSWORD, or neither")
	}
	client, err := cluster.New(config)
	return storage.NewShop(client, e.prefix), asUsage(err)
}

// upgraded is the store, with whatever an older recs stored there brought up to date.
func (e *Env) upgraded(ctx context.Context) (*storage.Shop, error) {
	s, err := e.store(ctx)
	if err != nil {
		return s, err
	}
	return s, upgrade.Run(ctx, s)
}

// reader is the store for commands that a person waits on, which should not sit out an outage.
func (e *Env) reader(ctx context.Context) (*storage.Shop, error) {
	e.shortenPatience()
	return e.upgraded(ctx)
}

func (e *Env) shortenPatience() {
	const patience = 10 * time.Second
	if e.cluster.Patience == cluster.DefaultPatience && !e.typed.has("retry-for") {
		e.cluster.Patience = patience
	}
}

// announced is the store, after saying which it is. It sends no request.
func (e *Env) announced(ctx context.Context) (*storage.Shop, error) {
	s, err := e.store(ctx)
	if err == nil {
		e.notef("Cluster %s, prefix %s", s.Cluster(), s.Names.Prefix)
	}
	return s, err
}

// writer is the store for commands that write, which name their cluster.
func (e *Env) writer(ctx context.Context) (*storage.Shop, error) {
	s, err := e.announced(ctx)
	if err != nil {
		return s, err
	}
	return s, upgrade.Run(ctx, s)
}

// installedWriter is writer for commands that make no sense before the first import.
func (e *Env) installedWriter(ctx context.Context) (*storage.Shop, error) {
	s, err := e.writer(ctx)
	if err == nil {
		_, err = install.Open(ctx, s)
	}
	return s, err
}

// userDir is recs's folder under an XDG variable, or under its default in the home. It is empty with neither.
func (e *Env) userDir(variable, inHome string) string {
	if home := e.Getenv("HOME"); e.Getenv(variable) != "" || home != "" {
		return filepath.Join(cmp.Or(e.Getenv(variable), filepath.Join(home, inHome)), "recs")
	}
	return ""
}

func (e *Env) cacheDir() string { return e.userDir("XDG_CACHE_HOME", ".cache") }

func addDataDirFlag(flags *pflag.FlagSet, dir *string) {
	flags.StringVar(dir, "data-dir", "", "the `folder` of the event archive and the queue (default ~/.local/share/recs/PREFIX)")
}

// dataDir is the given folder, or else the one that this machine keeps for the shop.
func (e *Env) dataDir(ctx context.Context, s *storage.Shop, given string) string {
	if given != "" {
		return given
	}
	identify := func() string {
		const limit = 3 * time.Second
		ctx, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		// A cluster that is down is known by its URLs alone.
		identity, _ := s.Impatient().Identity(ctx)
		return identity
	}
	base := cmp.Or(e.userDir("XDG_DATA_HOME", ".local/share"), "recs-data")
	return datadir.Default(base, e.prefix, datadir.Cluster{URLs: strings.Split(s.Cluster(), ","), Installation: identify})
}

// confirm asks before a deletion, unless yes was given.
func (e *Env) confirm(ctx context.Context, yes bool, question string) error {
	if yes || e.ask(ctx, question) {
		return nil
	}
	return errors.New("nothing was deleted; answer y, or give --yes")
}

// ask puts a question on stderr, and reports whether the answer is yes.
func (e *Env) ask(ctx context.Context, question string) bool {
	fmt.Fprintf(e.Stderr, "%s [y/N] ", question)
	if e.answers == nil {
		e.answers = bufio.NewReader(e.Stdin)
	}
	answered := make(chan string, 1)
	go func() {
		answer, _ := e.answers.ReadString('\n')
		answered <- strings.ToLower(strings.TrimSpace(answer))
	}()
	select {
	case answer := <-answered:
		if answer == "y" || answer == "yes" {
			return true
		}
	case <-ctx.Done():
	}
	fmt.Fprintln(e.Stderr)
	return false
}
