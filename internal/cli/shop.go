package cli

import (
	"context"
	"strings"
	"time"

	"recs/internal/cluster"
	"recs/internal/ops/localnode"
	"recs/internal/ops/upgrade"
	"recs/internal/storage"
	"recs/internal/storage/install"
)

// readerPatience is how long a command that a person waits on retries a failing request.
const readerPatience = 10 * time.Second

// shop is the shop that the flags name. It sends no request to it.
func (e *Env) shop(ctx context.Context) (*storage.Shop, error) {
	config := e.global.cluster
	if len(config.URLs) == 0 && config.CloudID == "" {
		config.URLs = strings.Split(e.defaultURL(ctx), ",")
	}
	if (config.Username == "") != (config.Password == "") {
		return nil, usagef("give both RECS_USERNAME and RECS_PASSWORD, or neither")
	}
	client, err := cluster.New(config)
	if err != nil {
		return nil, asUsage(err)
	}
	return storage.NewShop(client, e.global.prefix), nil
}

func (e *Env) defaultURL(ctx context.Context) string {
	if url := e.Getenv("ELASTICSEARCH_URL"); url != "" {
		return url
	}
	if url := localnode.Default(e.Getenv).URL(ctx); url != "" {
		return url
	}
	return "http://localhost:9200"
}

// announcedShop is the shop, after saying on stderr which it is. It sends no request to it.
func (e *Env) announcedShop(ctx context.Context) (*storage.Shop, error) {
	shop, err := e.shop(ctx)
	if err != nil {
		return nil, err
	}
	e.out.notef("Cluster %s, prefix %s", shop.Cluster(), shop.Names.Prefix)
	return shop, nil
}

// openQuietly is the shop, with whatever an older recs stored there brought up to date.
func (e *Env) openQuietly(ctx context.Context) (*storage.Shop, error) {
	shop, err := e.shop(ctx)
	if err != nil {
		return nil, err
	}
	return shop, upgrade.Run(ctx, shop)
}

// openToRead is openQuietly for commands that a person waits on, which should not sit out an outage.
func (e *Env) openToRead(ctx context.Context) (*storage.Shop, error) {
	if e.global.cluster.Patience == cluster.DefaultPatience && !e.typed.has("retry-for") {
		e.global.cluster.Patience = readerPatience
	}
	return e.openQuietly(ctx)
}

// openToWrite is openQuietly for commands that write, which first say where.
func (e *Env) openToWrite(ctx context.Context) (*storage.Shop, error) {
	shop, err := e.announcedShop(ctx)
	if err != nil {
		return nil, err
	}
	return shop, upgrade.Run(ctx, shop)
}

// openInstalledToRead is openToRead for commands that make no sense before the first import.
func (e *Env) openInstalledToRead(ctx context.Context) (*storage.Shop, error) {
	shop, err := e.openToRead(ctx)
	if err != nil {
		return nil, err
	}
	_, err = install.Open(ctx, shop)
	return shop, err
}

// openInstalledToWrite is openToWrite for commands that make no sense before the first import.
func (e *Env) openInstalledToWrite(ctx context.Context) (*storage.Shop, error) {
	shop, err := e.openToWrite(ctx)
	if err != nil {
		return nil, err
	}
	_, err = install.Open(ctx, shop)
	return shop, err
}
