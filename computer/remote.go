package computer

import (
	"context"
	"image"
	"io/fs"
	"os"
	"strings"
	"sync"

	"rea/computer/internal/tools"
	"rea/computer/internal/wire"
	"rea/evidence"
	"rea/export/bundle"
	"rea/export/runs"
	"rea/internal/desktop/screen"
	"rea/internal/files/memfs"
)

// A Remote is a bundle's computer that is already running: `rea serve`, or agentenv's.
type Remote struct {
	client *wire.Client

	mu    sync.Mutex
	tools *tools.Client
}

// Dial finds the bundle's application in the computer at address. It sends the token in
// AGENTENV_CONTROL_TOKEN, if there is one.
func Dial(ctx context.Context, address string, b *bundle.Bundle) (*Remote, error) {
	client, err := wire.Dial(ctx, address, b.Manifest.Name, os.Getenv(wire.TokenVariable))
	if err != nil {
		return nil, err
	}
	return &Remote{client: client}, nil
}

// Files returns the owned files as they are now.
func (r *Remote) Files(ctx context.Context) (fs.FS, error) {
	files, err := r.client.Files(ctx)
	if err != nil {
		return nil, err
	}
	return memfs.Files(files), nil
}

// Digest is a fingerprint of the owned files. It is empty if the computer gives none, as agentenv's does not.
func (r *Remote) Digest(ctx context.Context) (string, error) { return r.client.Digest(ctx) }

// Reset puts the seed back, and returns once the application is ready again.
func (r *Remote) Reset(ctx context.Context) error { return r.client.Reset(ctx) }

// screen connects to the screen tools when they are first needed: grading does without them.
func (r *Remote) screen(ctx context.Context) (*tools.Client, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	var err error
	if r.tools == nil {
		r.tools, err = tools.Connect(ctx, r.client.MCP)
	}
	return r.tools, err
}

// Image returns the screen.
func (r *Remote) Image(ctx context.Context) (image.Image, error) {
	client, err := r.screen(ctx)
	if err != nil {
		return nil, err
	}
	return client.Image(ctx)
}

// Replay carries out actions, each when the screen is quiet. The wire says nothing of windows.
func (r *Remote) Replay(ctx context.Context, actions []evidence.Action, onStep func(int, evidence.Action)) error {
	client, err := r.screen(ctx)
	if err != nil {
		return err
	}
	return screen.Replay(ctx, client, actions, screen.ReplayOptions{OnStep: onStep})
}

// Describe gives what the computer's card says of its system and its application.
func (r *Remote) Describe() runs.Computer {
	text := func(params map[string]any, key string) string {
		value, _ := params[key].(string)
		return value
	}
	if ours := r.client.Card.Params(identityExtension); ours != nil {
		return runs.Computer{Kind: runs.Remote, System: text(ours, "system"), Package: text(ours, "package"), Version: text(ours, "version")}
	}
	platform, _ := r.client.Card.Params(tools.Extension)["platform"].(map[string]any)
	return runs.Computer{Kind: runs.Remote, System: strings.TrimSpace(text(platform, "distribution") + " " + text(platform, "version"))}
}

// Close ends the session with the screen tools, if there is one. The computer keeps running.
func (r *Remote) Close() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.tools == nil {
		return nil
	}
	return r.tools.Close()
}
