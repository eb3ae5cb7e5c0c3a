package computer

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"time"

	"golang.org/x/sync/errgroup"

	"rea/computer/internal/tools"
	"rea/computer/internal/wire"
	"rea/internal/files/memfs"
)

// identityExtension is our own entry in the card: the system, and the application's version.
const identityExtension = "urn:rea:computer/v1"

// ServeOptions adjust what a computer puts on the wire.
type ServeOptions struct {
	// Hosts are names that clients may use for the server, besides localhost and its own address.
	Hosts []string
	// Agent, unless nil, is a further listener, which serves only the screen tools: with the data methods, an agent could write the answer.
	Agent net.Listener
	// Token is what the data methods need as a bearer token. The default is the one in AGENTENV_CONTROL_TOKEN, if any.
	Token string
}

// Addresses are where a served computer is reached.
type Addresses struct {
	URL  string `json:"url"`
	MCP  string `json:"mcp_url"`
	Data string `json:"data_url"`
	// Token reports whether the data methods need a token.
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

// ControlToken returns the token that guards a computer's files on a listener: the one in AGENTENV_CONTROL_TOKEN,
// or else a new one if other machines can reach the listener, or else none.
func ControlToken(listener net.Listener) (token string, made bool) {
	bound, isTCP := listener.Addr().(*net.TCPAddr)
	if token = os.Getenv(wire.TokenVariable); token != "" || !isTCP || bound.IP.IsLoopback() {
		return token, false
	}
	return rand.Text(), true
}

// ServeHTTP serves a handler on a listener until ctx ends, which is no error.
func ServeHTTP(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: time.Minute,
		ErrorLog:          log.New(io.Discard, "", 0),
		BaseContext:       func(net.Listener) context.Context { return ctx },
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); ctx.Err() == nil {
		return err
	}
	return nil
}

// Serve speaks agentenv's wire on a listener, until ctx ends (which is no error) or the computer does.
func (c *Computer) Serve(ctx context.Context, listener net.Listener, options ServeOptions) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	servers, ctx := errgroup.WithContext(ctx)
	control, agent := c.handlers(options)
	servers.Go(func() error { return ServeHTTP(ctx, listener, control) })
	if options.Agent != nil {
		servers.Go(func() error { return ServeHTTP(ctx, options.Agent, agent) })
	}
	for {
		select {
		case <-ctx.Done():
			return errors.Join(c.Err(), servers.Wait())
		case <-c.box.Done():
			stop()
		case <-c.exits:
			if exit := c.Exited(); exit != nil && c.Err() == nil {
				c.warn("the screen is empty until data/reset: " + exit.Error())
			}
		}
	}
}

// handlers returns the whole wire, and what an agent is given.
func (c *Computer) handlers(options ServeOptions) (control, agent http.Handler) {
	hooks := tools.Hooks{Await: c.awaitScreen}
	forPrograms, forModels := tools.NewServer(c.driver, tools.ForPrograms, hooks), tools.NewServer(c.driver, tools.ForModels, hooks)
	self := c.Describe()
	server := wire.Server{
		Name: c.manifest.Name,
		Data: served{c, []*tools.Server{forPrograms, forModels}},
		MCP:  forPrograms.Handler(), Tools: tools.Advertised(),
		Extensions: append(tools.Extensions(), wire.Extension{
			URI:    identityExtension,
			Params: map[string]any{"system": self.System, "package": self.Package, "version": self.Version},
		}),
		Content: c.views.content,
		Ready:   func() error { return cmp.Or(c.Err(), c.Exited()) },
		Token:   cmp.Or(options.Token, os.Getenv(wire.TokenVariable)), Hosts: options.Hosts,
	}
	return server.Handler(), wire.ScreenOnly(options.Hosts, forModels.Handler())
}

// served is a computer as the wire's data methods see it.
type served struct {
	computer *Computer
	screens  []*tools.Server
}

func (s served) forgetScreenshots() {
	for _, screen := range s.screens {
		screen.Forget()
	}
}

func (s served) Get(ctx context.Context) (map[string][]byte, any, error) {
	files, err := load(ctx, s.computer)
	if err != nil {
		return nil, nil, err
	}
	state, err := s.computer.views.of(ctx, files)
	return files, state, err
}

func (s served) Digest(ctx context.Context) (string, error) { return s.computer.Digest(ctx) }

func (s served) Add(ctx context.Context, files map[string][]byte) error {
	defer s.forgetScreenshots()
	return s.computer.Add(ctx, memfs.Files(files))
}

func (s served) Reset(ctx context.Context) error {
	defer s.forgetScreenshots()
	return s.computer.Reset(ctx)
}
