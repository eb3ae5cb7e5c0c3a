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
		Usage:     "run a bundle's computer for an agent, or a pool of episodes for a trainer",
		ArgsUsage: "BUNDLE...",
		Description: `Boots the application on its seed, prints the addresses once it is ready, and serves
until it is stopped. Give an agent only its own address, which serves the screen and nothing else.
If AGENTENV_CONTROL_TOKEN is set, the data methods need it as a bearer token. If it is not, and other
machines can reach the server, a token is made and printed.

With --pool it serves episodes of every task of the bundles, in computers that it keeps warm.

Example:
  rea serve bundle other-bundle --pool 4 --listen 127.0.0.1:8765
  rea serve bundle --listen 127.0.0.1:8765
  rea verify bundle --url http://127.0.0.1:8765`,
		Flags: []cli.Flag{
			poolFlag(), waitFlag(), expireFlag(),
			&cli.StringFlag{Name: "listen", Value: "127.0.0.1:0", Usage: "the `ADDR` to listen on; no host means loopback, and port 0 a free one"},
			&cli.StringFlag{Name: "agent-listen", Usage: "the `ADDR` of the agent's screen tools (default: a free port on the host of --listen)"},
			&cli.StringSliceFlag{Name: "allow-host", Usage: "a further `NAME` by which clients reach this server"},
			&cli.BoolFlag{Name: "visible", Usage: "show the screen in a window on your desktop", DisableDefaultText: true},
			memoryFlag(), diskFlag(),
		},
		Action: runServe,
	}
}

type serveResult struct {
	computer.Addresses
	Agent string `json:"agent_url"`
	// MadeToken is given only if the user set none.
	MadeToken string `json:"token,omitempty"`
}

func runServe(c *cli.Context) error {
	if c.IsSet("pool") {
		return runPool(c)
	}
	if err := refusePoolOptions(c); err != nil {
		return err
	}
	b, err := openBundle(c)
	if err != nil {
		return err
	}
	listener, agent, hosts, err := listeners(c)
	if err != nil {
		return err
	}
	defer listener.Close()
	defer agent.Close()

	progress := newProgress(c, "serve")
	defer progress.done()
	options, err := bootOptions(c, progress.warn)
	if err != nil {
		return err
	}
	progress.step("booting " + b.Manifest.Application.Title)
	pc, err := computer.Boot(c.Context, b, options)
	if err != nil {
		return err
	}
	at := serveResult{Addresses: pc.Addresses(listener), Agent: pc.Addresses(agent).MCP}
	token, made := computer.ControlToken(listener)
	if made {
		at.Token, at.MadeToken = true, token
	}
	for _, open := range []net.Listener{listener, agent} {
		if bound, ok := open.Addr().(*net.TCPAddr); ok && !bound.IP.IsLoopback() {
			progress.warn("anyone who can reach " + bound.String() + " can use this computer's screen")
		}
	}
	progress.done()
	err = emit(c, at, func(w io.Writer) {
		fmt.Fprintf(w, "Serving %s at %s\n  for the agent  %s\n  screen (MCP)   %s\n  files          %s\n", b.Manifest.Name, at.URL, at.Agent, at.MCP, at.Data)
		if made {
			fmt.Fprintf(w, "The files need a token: export AGENTENV_CONTROL_TOKEN=%s\n", token)
		}
	})
	if err == nil {
		err = pc.Serve(c.Context, listener, computer.ServeOptions{Hosts: hosts, Agent: agent, Token: token})
	}
	return errors.Join(err, pc.Close())
}

// listeners opens the trainer's port and the agent's, and returns the names by which clients may reach them.
func listeners(c *cli.Context) (control, agent net.Listener, hosts []string, err error) {
	control, host, err := listen("--listen", c.String("listen"))
	if err != nil {
		return nil, nil, nil, err
	}
	agent, agentHost, err := listen("--agent-listen", cmp.Or(c.String("agent-listen"), net.JoinHostPort(host, "0")))
	if err != nil {
		return nil, nil, nil, errors.Join(err, control.Close())
	}
	return control, agent, append(c.StringSlice("allow-host"), host, agentHost), nil
}

// listen opens HOST:PORT, :PORT or PORT, and returns the host as it was named.
func listen(flag, address string) (net.Listener, string, error) {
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
		return nil, "", fault.Invalid("cannot listen on %q: %w", address, err).At(flag).
			WithHint("give HOST:PORT; 127.0.0.1:0 picks a free port")
	}
	return listener, host, nil
}
