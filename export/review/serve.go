package review

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"rea/export/bundle"
	"rea/internal/fault"
)

// A Server shows the review of some bundles, and records a reviewer's verdicts in them.
// It answers only under an unguessable path, and only to a browser on this machine.
type Server struct {
	desk   *desk
	secret string
	routes http.Handler
}

// NewServer prepares a review. It grades a task only when that is asked for, and until ctx ends.
func NewServer(ctx context.Context, bundles []*bundle.Bundle, options Options) *Server {
	s := &Server{desk: newDesk(ctx, bundles, options), secret: rand.Text()}
	mux := http.NewServeMux()
	for pattern, answer := range map[string]func(*http.Request) ([]byte, error){
		"GET /{$}":           func(*http.Request) ([]byte, error) { return s.desk.firstScreen() },
		"GET /rows":          func(*http.Request) ([]byte, error) { return s.desk.allRows() },
		"GET /view/{id}":     func(r *http.Request) ([]byte, error) { return s.desk.show(r.PathValue("id")) },
		"POST /verdict/{id}": s.desk.judge,
		"POST /example/{id}": s.desk.teach,
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			html, err := answer(r)
			if err != nil {
				s.refuse(w, err)
				return
			}
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			_, _ = w.Write(html) // Only a browser that has gone makes this fail.
		})
	}
	mux.HandleFunc("GET /media/{id}/{name}", s.desk.serveMedium)
	const longestForm = 1 << 20
	s.routes = http.MaxBytesHandler(http.NewCrossOriginProtection().Handler(http.StripPrefix("/"+s.secret, mux)), longestForm)
	return s
}

// Address is where a browser finds the page, if the server is on a listener.
func (s *Server) Address(listener net.Listener) string {
	return "http://" + listener.Addr().String() + "/" + s.secret + "/"
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", (&page{Served: true}).Policy()+"; frame-ancestors 'none'")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cache-Control", "no-store")
	given, _, inside := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	switch {
	// A web page can point a name of its own at loopback, and so become the same origin.
	case !isLoopback((&url.URL{Host: r.Host}).Hostname()):
		http.Error(w, "This page is only for a browser on the same machine.", http.StatusForbidden)
	case subtle.ConstantTimeCompare([]byte(given), []byte(s.secret)) != 1:
		http.Error(w, "Open the whole address that rea review printed.", http.StatusNotFound)
	case !inside:
		http.Redirect(w, r, "/"+s.secret+"/", http.StatusFound)
	default:
		s.routes.ServeHTTP(w, r)
	}
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && address.IsLoopback()
}

var (
	errNoSuchView = errors.New("the bundle has no such task any more")
	errOutdated   = errors.New("the task has changed since it was shown, so nothing was recorded; look at it again")
)

func (s *Server) refuse(w http.ResponseWriter, err error) {
	status, text := http.StatusUnprocessableEntity, err.Error()
	switch {
	case errors.Is(err, errNoSuchView):
		status = http.StatusNotFound
	case errors.Is(err, errOutdated):
		status = http.StatusConflict
	}
	if hint := fault.Of(err).Hint; hint != "" {
		text += "\nhint: " + hint
	}
	http.Error(w, s.desk.scanner.Mask(text), status)
}
