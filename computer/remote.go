package computer

import (
	"context"
	"io/fs"
	"os"
	"sync"

	"rea/computer/internal/tools"
	"rea/computer/internal/wire"
	"rea/export/bundle"
	"rea/internal/memfs"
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

// Reset puts the seed back, and returns once the application is ready again.
func (r *Remote) Reset(ctx context.Context) error { return r.client.Reset(ctx) }
