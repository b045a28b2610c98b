//go:build !js

// Package server serves a site and the rooms of a workshop, for "walsim serve" and "./build.sh serve".
package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/adrg/xdg"

	"walsim/web/server/room"
	"walsim/web/server/room/boltstore"
	"walsim/web/server/room/service"
)

// Flags are those of the command line.
type Flags struct {
	Listen   string `default:":8432" placeholder:"ADDRESS" help:"The address to listen on (port 8432). Port 0 picks a free one."`
	Workshop bool   `help:"Let other devices on the network connect. Without it, only this machine can."`
	Rooms    string `placeholder:"FILE" help:"Where to keep rooms (walsim/rooms.db in your data folder)."`
}

// Serve writes the address to stdout, and serves until ctx ends.
func (f Flags) Serve(ctx context.Context, site fs.FS, stdout io.Writer, notes *log.Logger) error {
	key := os.Getenv(room.KeyVariable)
	if key != "" && !room.IsKey(key) {
		return fmt.Errorf("%s needs %d or more ASCII letters, digits or signs, and no spaces", room.KeyVariable, room.MinKeyLength)
	}
	listener, err := f.listen()
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }()
	listening := listener.Addr().(*net.TCPAddr)
	greeting := fmt.Sprintf("Open %s (Ctrl+C stops the server)\n", ownAddress(listening))
	rooms := service.Config{Key: key, Poll: room.LocalPoll, Now: time.Now}
	if f.Workshop {
		rooms.Site, err = announce(listening, notes)
		if err != nil {
			return err
		}
		greeting += fmt.Sprintf("Participants reach it at %s, which a room's QR code leads to.\n", rooms.Site)
	}

	mux := http.NewServeMux()
	mux.Handle("/", pagesOf(site))
	store, err := boltstore.Open(cmp.Or(f.Rooms, filepath.Join(xdg.DataHome, "walsim", "rooms.db")), time.Now)
	switch {
	case err == nil:
		defer func() { _ = store.Close() }() // every write is already synced
		sweeping, stopSweeping := context.WithCancel(ctx)
		defer stopSweeping()
		go sweepHourly(sweeping, store, notes)
		rooms.Store = store
		mux.Handle("/"+room.API, service.New(rooms))
	case f.Rooms != "":
		return err
	default:
		notes.Printf("serving without rooms: %v (--rooms chooses another file)", err)
	}

	server := &http.Server{Handler: mux, ReadTimeout: 30 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if _, err := fmt.Fprint(stdout, greeting); err != nil {
		return err
	}
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (f Flags) listen() (net.Listener, error) {
	address, err := listenAddress(f.Listen, f.Workshop)
	if err != nil {
		return nil, err
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w: choose another address with --listen", err)
	}
	return listener, nil
}

func sweepHourly(ctx context.Context, store *boltstore.Store, notes *log.Logger) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Hour):
			if err := store.Sweep(); err != nil {
				notes.Printf("deleting expired rooms: %v", err)
			}
		}
	}
}
