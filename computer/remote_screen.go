package computer

import (
	"context"
	"image"
	"strings"

	"rea/computer/internal/tools"
	"rea/evidence"
	"rea/export/runs"
	"rea/internal/screen"
)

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
