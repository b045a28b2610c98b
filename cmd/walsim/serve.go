package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"walsim/web/site"
)

func init() { register[serveCommand]("serve", "Serve the page.") }

type serveCommand struct {
	Listen string `default:"127.0.0.1:8432" placeholder:"ADDRESS" help:"The address to listen on (${default}). Port 0 picks a free one."`
}

func (c *serveCommand) Run(env *environment) error {
	handler, err := site.Handler()
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", c.Listen)
	if err != nil {
		return fmt.Errorf("%w: choose another address with --listen", err)
	}
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(env.ctx, func() { _ = server.Close() })()
	if _, err := fmt.Fprintf(env.stdout, "Open http://%s/ (Ctrl+C stops the server)\n", listener.Addr()); err != nil {
		return err
	}
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
