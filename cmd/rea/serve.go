package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"

	"github.com/urfave/cli/v2"

	"rea/computer"
	"rea/internal/fault"
)

func serveVerb() *cli.Command {
	return &cli.Command{
		Name:      "serve",
		Usage:     "run a bundle's computer for an agent, on agentenv's wire",
		ArgsUsage: "BUNDLE",
		Description: `Boots the application on its seed, prints the addresses once it is ready, and serves
until it is stopped. If AGENTENV_CONTROL_TOKEN is set, the data methods need it as a bearer token.

Example:
  rea serve bundle --listen 127.0.0.1:8765
  rea verify bundle --url http://127.0.0.1:8765`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "listen", Value: "127.0.0.1:0", Usage: "the `ADDR` to listen on; no host means loopback, and port 0 a free one"},
			&cli.StringSliceFlag{Name: "allow-host", Usage: "a further `NAME` by which clients reach this server"},
			&cli.BoolFlag{Name: "visible", Usage: "show the screen in a window on your desktop", DisableDefaultText: true},
		},
		Action: runServe,
	}
}

func runServe(c *cli.Context) error {
	b, err := openBundle(c)
	if err != nil {
		return err
	}
	listener, host, err := listen(c.String("listen"))
	if err != nil {
		return err
	}
	defer listener.Close()

	progress := newProgress(c, "serve")
	defer progress.done()
	progress.step("booting " + b.Manifest.Application.Title)
	pc, err := computer.Boot(c.Context, b, computer.Options{Visible: c.Bool("visible"), Warn: progress.warn})
	if err != nil {
		return err
	}
	at := pc.Addresses(listener)
	if bound, ok := listener.Addr().(*net.TCPAddr); ok && !bound.IP.IsLoopback() {
		progress.warn("anyone who can reach " + bound.String() + " can use this computer's screen" + openData(at))
	}
	progress.done()
	err = emit(c, at, func(w io.Writer) {
		fmt.Fprintf(w, "Serving %s at %s\n  screen (MCP)  %s\n  files         %s\n", b.Manifest.Name, at.URL, at.MCP, at.Data)
	})
	if err == nil {
		err = pc.Serve(c.Context, listener, computer.ServeOptions{Hosts: append(c.StringSlice("allow-host"), host)})
	}
	return errors.Join(err, pc.Close())
}

func openData(at computer.Addresses) string {
	if at.Token {
		return ""
	}
	return ", and its files too unless AGENTENV_CONTROL_TOKEN is set"
}

// listen opens HOST:PORT, :PORT or PORT, and returns the host as it was named.
func listen(address string) (net.Listener, string, error) {
	full := address
	if !strings.Contains(address, ":") {
		full = ":" + address
	}
	host, port, err := net.SplitHostPort(full)
	var listener net.Listener
	if host = cmp.Or(host, "127.0.0.1"); err == nil {
		listener, err = net.Listen("tcp", net.JoinHostPort(host, port))
	}
	if err != nil {
		return nil, "", fault.Invalid("cannot listen on %q: %w", address, err).At("--listen").
			WithHint("give HOST:PORT; 127.0.0.1:0 picks a free port")
	}
	return listener, host, nil
}
