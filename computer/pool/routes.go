package pool

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"rea/computer"
	"rea/computer/episode"
	"rea/computer/internal/wire"
	"rea/internal/desktop/action"
	"rea/internal/fault"
)

// maxBody has room for a long reply.
const maxBody = 4 << 20

var (
	errNoTask    = errors.New("there is no such task")
	errNoRoute   = errors.New("there is no such route")
	errNoEpisode = errors.New("there is no such episode: it has been finished or deleted, it has expired, or its computer broke down")
)

// A route answers a request with a value to send as JSON.
type route func(r *http.Request) (any, error)

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /tasks", route(func(*http.Request) (any, error) { return map[string]any{"tasks": s.Tasks.entries}, nil }))
	mux.Handle("POST /episodes", route(s.begin))
	mux.Handle("POST /episodes/{id}/step", s.onEpisode(s.step))
	mux.Handle("POST /episodes/{id}/finish", s.onEpisode(s.finish))
	mux.Handle("DELETE /episodes/{id}", s.onEpisode(func(_ *http.Request, e *session) (any, error) {
		s.drop(e)
		return struct{}{}, nil
	}))
	mux.Handle("/", route(func(*http.Request) (any, error) {
		return nil, fault.Invalid("%w", errNoRoute).
			WithHint("use GET /tasks, POST /episodes, POST /episodes/ID/step, POST /episodes/ID/finish or DELETE /episodes/ID")
	}))
	return mux
}

func (s *Server) onEpisode(answer func(*http.Request, *session) (any, error)) route {
	return func(r *http.Request) (any, error) {
		e := s.use(s.byID, r.PathValue("id"))
		if e == nil {
			return nil, errNoEpisode
		}
		defer s.done(e)
		return answer(r, e)
	}
}

// A beginning is the answer to a request for an episode.
type beginning struct {
	ID         string `json:"id"`
	Task       string `json:"task"`
	Prompt     string `json:"prompt"`
	Screenshot []byte `json:"screenshot"`
	MCP        string `json:"mcp_url"`
}

func (s *Server) begin(r *http.Request) (any, error) {
	var in struct {
		Task     string `json:"task"`
		MaxSteps *int   `json:"max_steps"`
	}
	if err := readBody(r, &in, `{"task": "ENVIRONMENT/TASK", "max_steps": 50}`); err != nil {
		return nil, err
	}
	if in.MaxSteps != nil && *in.MaxSteps < 1 {
		return nil, fault.Invalid("max_steps must be at least 1").WithHint("leave it out for no limit")
	}
	entry, err := s.Tasks.find(in.Task)
	if err != nil {
		return nil, err
	}
	task, err := s.Tasks.prepare(r.Context(), entry)
	if err != nil {
		return nil, fault.Failed("%w", err)
	}
	pc, err := s.Pool.Take(r.Context(), entry.bundle, s.Wait)
	if err != nil {
		return nil, fault.Failed("%w", err)
	}
	e := s.open(pc, task, episode.Options{MaxSteps: *cmp.Or(in.MaxSteps, new(0))})
	defer s.done(e)
	seen, err := e.Observe(r.Context())
	if err = cmp.Or(err, r.Context().Err()); err != nil {
		s.drop(e)
		return nil, err
	}
	return beginning{e.id, entry.ID, entry.Prompt, seen.Screenshot, s.screenURL(r, e)}, nil
}

// screenURL names the screens' port. If that is open on every address, it is named as the client named this server.
func (s *Server) screenURL(r *http.Request, e *session) string {
	host := s.screenAddress.IP.String()
	if s.screenAddress.IP.IsUnspecified() {
		host = (&url.URL{Host: r.Host}).Hostname()
	}
	return "http://" + net.JoinHostPort(host, strconv.Itoa(s.screenAddress.Port)) + "/" + e.key + wire.MCPPath
}

func (s *Server) step(r *http.Request, e *session) (any, error) {
	var in struct {
		Action json.RawMessage `json:"action"`
	}
	if err := readBody(r, &in, `{"action": {"action": "left_click", "coordinate": [100, 200]}}`); err != nil {
		return nil, err
	}
	call, err := action.ParseCall(in.Action)
	if err != nil {
		return nil, err
	}
	seen, err := e.Step(r.Context(), call)
	if errors.Is(err, computer.ErrBrokenDown) {
		s.drop(e)
	}
	return seen, err
}

func (s *Server) finish(r *http.Request, e *session) (any, error) {
	var in struct {
		Reply string `json:"reply"`
	}
	if err := readBody(r, &in, `{"reply": "the agent's last message"}`); err != nil {
		return nil, err
	}
	if !s.claim(e) {
		return nil, errNoEpisode
	}
	defer s.release(e)
	return e.Finish(r.Context(), in.Reply)
}

// readBody reads a JSON object, which may be left out.
func readBody(r *http.Request, into any, example string) error {
	data, err := io.ReadAll(http.MaxBytesReader(nil, r.Body, maxBody))
	if err == nil && len(bytes.TrimSpace(data)) > 0 {
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.DisallowUnknownFields()
		err = decoder.Decode(into)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = errors.New(cmp.Or(wrong.Field, "it") + " cannot be a JSON " + wrong.Value)
	}
	if err != nil {
		return fault.Invalid("cannot read the request: %s", strings.TrimPrefix(err.Error(), "json: ")).WithHint("send an object such as %s", example)
	}
	return nil
}

// refusals gives some errors a status and a code of their own.
var refusals = []struct {
	err        error
	status     int
	code, hint string
}{
	{errNoRoute, http.StatusNotFound, "not_found", ""},
	{errNoTask, http.StatusNotFound, "not_found", ""},
	{errNoEpisode, http.StatusNotFound, "not_found", ""},
	{episode.ErrOver, http.StatusNotFound, "not_found", ""},
	{episode.ErrOutOfSteps, http.StatusConflict, "out_of_steps", "finish it, to have it graded"},
	{ErrNoneFree, http.StatusServiceUnavailable, "none_free", "ask again, finish an episode, or serve with a larger --pool"},
	{computer.ErrBrokenDown, http.StatusInternalServerError, "broken_down", "this says nothing of the agent's work; play the episode again"},
}

func (answer route) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	result, err := answer(r)
	status := http.StatusOK
	if err != nil {
		failure := fault.Of(err)
		code, hint := string(failure.Code), failure.Hint
		if status = http.StatusInternalServerError; failure.Code == fault.InvalidRequest {
			status = http.StatusBadRequest
		}
		for _, known := range refusals {
			if errors.Is(err, known.err) {
				status, code, hint = known.status, known.code, cmp.Or(known.hint, hint)
			}
		}
		message := strings.TrimSuffix(err.Error()+"; "+hint, "; ")
		result = map[string]any{"ok": false, "error": map[string]string{"code": code, "message": message}}
	}
	if status == http.StatusServiceUnavailable {
		w.Header().Set("Retry-After", "1")
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(result) // The client has gone.
}
