package wire

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"
)

// A Server is what one computer puts on the wire.
type Server struct {
	// Name is the application's environment.
	Name string
	Data Data
	// Content answers one request of a verifier for a file's content.
	Content func(ctx context.Context, request []byte) (any, error)

	// MCP serves the screen tools, which Tools and Extensions describe.
	MCP        http.Handler
	Tools      []Tool
	Extensions []Extension
	// Ready says why the computer cannot be used now, or nil.
	Ready func() error

	// Token, if set, is needed for everything but the card and MCP.
	Token string
	// Hosts are names that clients may use for this server, besides its own addresses.
	Hosts []string
	// Fetcher downloads files that data/add gives by URI. Nil means http.DefaultClient.
	Fetcher *http.Client
}

// Handler returns the whole wire, guarded.
func (s Server) Handler() http.Handler {
	control := http.NewServeMux()
	control.HandleFunc("POST "+AppPath(s.Name)+"/ext/content", s.content)
	// The driver owns no files: they are all the application's.
	control.Handle("POST "+rpcPath, methods{methodGet: func(context.Context, json.RawMessage) (any, *rpcError) {
		return payload{[]part{}}, nil
	}})
	d := dataMethods{s.Data, cmp.Or(s.Fetcher, http.DefaultClient)}
	control.Handle("POST "+AppPath(s.Name), methods{methodGet: d.get, methodAdd: d.add, methodReset: d.reset, methodDigest: d.digest})

	card := s.card()
	ready := Extension{URI: "urn:agentenv:computer-ready/v1", Methods: []Method{{"status", http.MethodGet, s.ready}}}
	digest := Extension{URI: digestExtension, Params: map[string]any{"method": methodDigest}}
	for _, extension := range append(slices.Clip(s.Extensions), ready, digest) {
		card.Capabilities.Extensions = append(card.Capabilities.Extensions, extension.mount(control))
	}
	mux := screenAtItsPath(s.MCP)
	mux.HandleFunc("GET "+CardPath, func(w http.ResponseWriter, _ *http.Request) { writeJSON(w, http.StatusOK, card) })
	mux.Handle("/", NeedToken(s.Token, control))
	return RefuseForeign(s.Hosts, mux)
}

// ScreenOnly serves the screen tools at their usual path, guarded, and nothing else.
func ScreenOnly(hosts []string, mcp http.Handler) http.Handler {
	return RefuseForeign(hosts, screenAtItsPath(mcp))
}

func screenAtItsPath(mcp http.Handler) *http.ServeMux {
	mux := http.NewServeMux()
	mux.Handle(MCPPath, mcp)
	mux.Handle(MCPPath+"/{$}", mcp)
	return mux
}

func (s Server) card() Card {
	card := newCard(s.Name+"-driver", rpcPath, methodGet)
	card.Interfaces = []Interface{{URL: MCPPath, Transport: "mcp"}}
	card.Capabilities.Tools = append(card.Capabilities.Tools, s.Tools...)
	card.Children = []Card{newCard(s.Name, AppPath(s.Name), methodReset, methodAdd, methodGet)}
	return card
}

func (s Server) ready(map[string]any) (any, error) {
	err, detail := s.Ready(), ""
	if err != nil {
		detail = err.Error()
	}
	return map[string]any{
		"ready":  err == nil,
		"checks": []map[string]any{{"name": s.Name, "ok": err == nil, "detail": detail}},
	}, nil
}
