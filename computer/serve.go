package computer

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"time"

	"rea/computer/internal/tools"
	"rea/computer/internal/wire"
	"rea/internal/desktop/action"
	"rea/internal/files/memfs"
)

// identityExtension is our own entry in the card: the system, and the application's version.
const identityExtension = "urn:rea:computer/v1"

// ServeOptions adjust what a computer puts on the wire.
type ServeOptions struct {
	// Hosts are names that clients may use for the server, besides localhost and its own address.
	Hosts []string
	// ScreenOnly leaves out the data methods, with which an agent could write the answer.
	ScreenOnly bool
	// Acted, unless nil, is told of each action that a client has had carried out, as a line of a script.
	Acted func(action string)
}

// Addresses are where a served computer is reached.
type Addresses struct {
	URL  string `json:"url"`
	MCP  string `json:"mcp_url"`
	Data string `json:"data_url"`
	// Token reports whether the data methods need the token in AGENTENV_CONTROL_TOKEN.
	Token bool `json:"token_required"`
}

// Addresses says where Serve puts the computer on a listener.
func (c *Computer) Addresses(listener net.Listener) Addresses {
	address := listener.Addr().String()
	if host, port, err := net.SplitHostPort(address); err == nil && net.ParseIP(host).IsUnspecified() {
		address = net.JoinHostPort("127.0.0.1", port)
	}
	base := "http://" + address
	return Addresses{base, base + wire.MCPPath, base + wire.AppPath(c.manifest.Name), os.Getenv(wire.TokenVariable) != ""}
}

// Serve speaks agentenv's wire on a listener, until ctx ends (which is no error) or the computer does.
func (c *Computer) Serve(ctx context.Context, listener net.Listener, options ServeOptions) error {
	server := &http.Server{
		Handler:           c.wire(options).Handler(),
		ReadHeaderTimeout: time.Minute,
		ErrorLog:          log.New(io.Discard, "", 0),
		BaseContext:       func(net.Listener) context.Context { return ctx },
	}
	ended := make(chan error, 1)
	go func() { ended <- server.Serve(listener) }()
	for {
		select {
		case err := <-ended:
			return err
		case <-ctx.Done():
			return errors.Join(c.Err(), server.Close())
		case <-c.box.Done():
			return errors.Join(c.Err(), server.Close())
		case <-c.exits:
			if exit := c.Exited(); exit != nil && !options.ScreenOnly && c.Err() == nil {
				c.warn("the screen is empty until data/reset: " + exit.Error())
			}
		}
	}
}

func (c *Computer) wire(options ServeOptions) wire.Server {
	hooks := tools.Hooks{Before: func(ctx context.Context) {
		c.mu.RLock() // A call that comes during a reset is for the new screen.
		defer c.mu.RUnlock()
		c.firstScreen.wait(ctx)
	}}
	if options.Acted != nil {
		hooks.Acted = func(a action.Action) { options.Acted(a.String()) }
	}
	screen, self := tools.NewServer(c.driver, hooks), c.Describe()
	server := wire.Server{
		Name: c.manifest.Name,
		MCP:  screen.Handler(), Tools: tools.Advertised(),
		Extensions: append(tools.Extensions(), wire.Extension{
			URI:    identityExtension,
			Params: map[string]any{"system": self.System, "package": self.Package, "version": self.Version},
		}),
		Ready: func() error { return cmp.Or(c.Err(), c.Exited()) },
		Token: os.Getenv(wire.TokenVariable), Hosts: options.Hosts,
	}
	if !options.ScreenOnly {
		server.Data = served{c, screen}
	}
	return server
}

// served is a computer as the wire's data methods see it.
type served struct {
	computer *Computer
	screen   *tools.Server
}

func (s served) Get(ctx context.Context) (map[string][]byte, any, error) {
	files, err := load(ctx, s.computer)
	if err != nil {
		return nil, nil, err
	}
	state, err := s.computer.views.of(ctx, files)
	return files, state, err
}

func (s served) Add(ctx context.Context, files map[string][]byte) error {
	defer s.screen.Forget()
	return s.computer.Add(ctx, memfs.Files(files))
}

func (s served) Reset(ctx context.Context) error {
	defer s.screen.Forget()
	return s.computer.Reset(ctx)
}
