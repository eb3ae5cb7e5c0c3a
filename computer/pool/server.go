package pool

import (
	"context"
	"crypto/rand"
	"net"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"rea/computer"
	"rea/computer/episode"
	"rea/computer/internal/wire"
)

// The defaults of a server's two times.
const (
	DefaultWait   = 30 * time.Second
	DefaultExpiry = 10 * time.Minute
)

// A Server gives out episodes in a pool's computers.
type Server struct {
	Pool  *Pool
	Tasks *Catalogue
	// Token, if set, is needed for every route but an episode's screen tools.
	Token string
	// Hosts are names that clients may use for the server, besides localhost and its own address.
	Hosts []string
	// Wait is how long a request for an episode waits for a free computer.
	Wait time.Duration
	// Expiry is how long an episode may go without a request before it is taken for abandoned.
	Expiry time.Duration

	screenAddress *net.TCPAddr

	mu sync.Mutex
	// An agent is told its screen's key and not the episode's id, so it cannot have its work graded.
	byID, byKey map[string]*session
}

// A session is an episode that a client has.
type session struct {
	*episode.Episode
	id, key  string
	computer *computer.Computer
	screen   http.Handler

	// These are guarded by the server's mutex.
	requests int // under way
	expiry   *time.Timer
}

// Serve serves the trainer's routes on one listener and the agents' screen tools on another, until ctx ends.
func (s *Server) Serve(ctx context.Context, control, screens net.Listener) error {
	s.screenAddress, _ = screens.Addr().(*net.TCPAddr)
	s.byID, s.byKey = map[string]*session{}, map[string]*session{}
	agents := http.NewServeMux()
	agents.HandleFunc("/{key}"+wire.MCPPath, s.screen)
	agents.HandleFunc("/{key}"+wire.MCPPath+"/{$}", s.screen)

	servers, ctx := errgroup.WithContext(ctx)
	servers.Go(func() error {
		return computer.ServeHTTP(ctx, control, wire.RefuseForeign(s.Hosts, wire.NeedToken(s.Token, s.routes())))
	})
	servers.Go(func() error { return computer.ServeHTTP(ctx, screens, agents) })
	return servers.Wait()
}

// open begins an episode in a computer of the pool. The caller has the first request on it.
func (s *Server) open(pc *computer.Computer, task *episode.Task, options episode.Options) *session {
	e := &session{Episode: episode.Begin(pc, task, options), id: rand.Text(), key: rand.Text(), computer: pc, requests: 1}
	e.screen = lazily(func() http.Handler { return e.ScreenHandler(s.Hosts) })
	s.mu.Lock()
	defer s.mu.Unlock()
	s.byID[e.id], s.byKey[e.key] = e, e
	e.expiry = time.AfterFunc(s.Expiry, func() { s.expire(e) })
	return e
}

// lazily makes a handler when it is first needed. Most episodes never use their screen tools.
func lazily(build func() http.Handler) http.Handler {
	handler := sync.OnceValue(build)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handler().ServeHTTP(w, r) })
}

// use finds a session, which cannot expire until done is called for it.
func (s *Server) use(sessions map[string]*session, name string) *session {
	s.mu.Lock()
	defer s.mu.Unlock()
	e := sessions[name]
	if e != nil {
		e.requests++
	}
	return e
}

func (s *Server) done(e *session) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if e.requests--; e.requests == 0 && s.byID[e.id] == e {
		e.expiry.Reset(s.Expiry)
	}
}

func (s *Server) expire(e *session) {
	s.mu.Lock()
	abandoned := e.requests == 0
	s.mu.Unlock()
	if abandoned {
		s.drop(e)
	}
}

// claim makes a session unknown to further requests. Only one caller succeeds, and must then release it.
func (s *Server) claim(e *session) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byID[e.id] != e {
		return false
	}
	delete(s.byID, e.id)
	delete(s.byKey, e.key)
	e.expiry.Stop()
	return true
}

func (s *Server) release(e *session) {
	e.End()
	s.Pool.Return(e.computer)
}

// drop ends an episode with no grade.
func (s *Server) drop(e *session) {
	if s.claim(e) {
		s.release(e)
	}
}

func (s *Server) screen(w http.ResponseWriter, r *http.Request) {
	e := s.use(s.byKey, r.PathValue("key"))
	if e == nil {
		http.NotFound(w, r)
		return
	}
	defer s.done(e)
	e.screen.ServeHTTP(w, r)
}
