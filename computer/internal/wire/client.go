package wire

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"strings"
	"time"

	"rea/internal/fault"
)

const cardTimeout = 10 * time.Second

// A Client calls the data methods of one application in a running computer.
type Client struct {
	// MCP is the address of the computer's screen tools.
	MCP string
	// Card is what the computer says of itself.
	Card Card

	app   string
	token string
}

// Dial reads the card at address and finds the application called name in it.
func Dial(ctx context.Context, address, name, token string) (*Client, error) {
	base, err := baseURL(address, name)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, cardTimeout)
	defer cancel()
	c := &Client{MCP: base + MCPPath, token: token}
	if err := c.exchange(ctx, http.MethodGet, base+CardPath, nil, &c.Card); err != nil {
		return nil, fault.Failed("cannot reach a computer at %s: %w", base, err).
			WithHint("start one with `rea serve BUNDLE`, and give the address that it prints")
	}
	// Only paths are taken from a card, so the token goes to no other host.
	for _, face := range c.Card.Interfaces {
		if face.Transport == "mcp" && strings.HasPrefix(face.URL, "/") {
			c.MCP = base + face.URL
		}
	}
	var names []string
	for _, child := range c.Card.Children {
		if child.Name == name && strings.HasPrefix(child.URL, "/") {
			c.app = base + child.URL
			return c, nil
		}
		names = append(names, child.Name)
	}
	return nil, fault.Invalid("the computer at %s does not run %q; it runs %q", base, name, names).
		WithHint("give the address of a computer that was started from this bundle")
}

// baseURL takes any of a computer's printed addresses, with or without the scheme.
func baseURL(address, name string) (string, error) {
	full := address
	if !strings.Contains(address, "://") {
		full = "http://" + address
	}
	parsed, err := url.Parse(full)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return "", fault.Invalid("%q is not the address of a computer", address).At("--url").
			WithHint("it looks like http://127.0.0.1:8765")
	}
	base := strings.TrimRight(full, "/")
	for _, suffix := range []string{CardPath, MCPPath, AppPath(name)} {
		base = strings.TrimSuffix(base, suffix)
	}
	return base, nil
}

// Files returns the application's owned files.
func (c *Client) Files(ctx context.Context) (map[string][]byte, error) {
	// The views are left undecoded: they can be many times the files' size.
	got, err := call[struct {
		Parts []struct {
			part
			Data json.RawMessage `json:"data"`
		}
	}](ctx, c, methodGet, struct{}{})
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for _, p := range got.Parts {
		if p.Kind != "file" {
			continue
		}
		name, err := p.path()
		if err != nil || !fs.ValidPath(name) || name == "." || p.File.Bytes == nil {
			return nil, fault.Failed("%s gave a file (%q) with no bytes, or no path inside the home", methodGet, name)
		}
		files[name] = *p.File.Bytes
	}
	return files, nil
}

// Digest returns a fingerprint of the owned files, or nothing if the computer offers none.
func (c *Client) Digest(ctx context.Context) (string, error) {
	if c.Card.Params(digestExtension) == nil {
		return "", nil
	}
	got, err := call[digested](ctx, c, methodDigest, struct{}{})
	if err != nil {
		return "", err
	}
	return got.Digest, nil
}

// Add writes files into the application's home.
func (c *Client) Add(ctx context.Context, files map[string][]byte) error {
	_, err := call[struct{}](ctx, c, methodAdd, payload{fileParts(files)})
	return err
}

// Reset puts the seed back and starts the application again.
func (c *Client) Reset(ctx context.Context) error {
	_, err := call[struct{}](ctx, c, methodReset, struct{}{})
	return err
}

func call[R any](ctx context.Context, c *Client, method string, params any) (*R, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	body, err := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
	if err != nil {
		return nil, err
	}
	var reply response[*R]
	switch err := c.exchange(ctx, http.MethodPost, c.app, body, &reply); {
	case err != nil:
		return nil, fmt.Errorf("%s at %s: %w", method, c.app, err)
	case reply.Error != nil:
		return nil, fault.Failed("%s failed: %s (%v)", method, reply.Error.Message, reply.Error.Data)
	case reply.Result == nil:
		return nil, fault.Failed("%s at %s gave no result", method, c.app)
	}
	return reply.Result, nil
}

func (c *Client) exchange(ctx context.Context, verb, address string, body []byte, into any) error {
	req, err := http.NewRequestWithContext(ctx, verb, address, bytes.NewReader(body))
	if err != nil {
		return err
	}
	req.Header.Set("Content-Type", "application/json")
	if c.token != "" {
		req.Header.Set("Authorization", "Bearer "+c.token)
	}
	reply, err := http.DefaultClient.Do(req)
	if err != nil {
		return withoutURL(err)
	}
	defer reply.Body.Close()
	switch reply.StatusCode {
	case http.StatusOK:
		if err := json.NewDecoder(io.LimitReader(reply.Body, maxBodyBytes)).Decode(into); err != nil {
			return fmt.Errorf("its answer is not agentenv's JSON: %w", err)
		}
		return nil
	case http.StatusUnauthorized:
		return fault.Invalid("it answered %s", reply.Status).WithHint("set %s to the token that the computer was started with", TokenVariable)
	}
	return fmt.Errorf("it answered %s", reply.Status)
}
