package wire

import (
	"crypto/subtle"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// NeedToken lets through only requests that bear the token. With no token, all pass.
func NeedToken(token string, next http.Handler) http.Handler {
	if token == "" {
		return next
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		if !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare([]byte(given), []byte(token)) != 1 {
			w.Header().Set("WWW-Authenticate", "Bearer")
			refuse(w, http.StatusUnauthorized, "unauthorized", "send the value of "+TokenVariable+" as a bearer token")
			return
		}
		next.ServeHTTP(w, r)
	})
}

// RefuseForeign keeps out web pages. Any page can make its visitor's browser post to loopback,
// which Origin gives away, or point its own name at loopback, which Host does.
func RefuseForeign(hosts []string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		target := url.URL{Host: r.Host}
		if !ours(target.Hostname(), hosts, r) {
			refuse(w, http.StatusForbidden, "foreign_host", "this computer is not known by that name; `rea serve --allow-host NAME` adds one")
			return
		}
		for _, header := range r.Header.Values("Origin") {
			origin, err := url.Parse(header)
			if err != nil || !ours(origin.Hostname(), hosts, r) || origin.Port() != target.Port() {
				refuse(w, http.StatusForbidden, "foreign_origin", "a web page from elsewhere may not use this computer")
				return
			}
		}
		next.ServeHTTP(w, r)
	})
}

// ours reports whether name is loopback, the address that r arrived at, or one of hosts.
func ours(name string, hosts []string, r *http.Request) bool {
	same := func(host string) bool { return strings.EqualFold(host, name) }
	if same("localhost") || name != "" && slices.ContainsFunc(hosts, same) {
		return true
	}
	address, err := netip.ParseAddr(name)
	if err != nil {
		return false
	}
	local, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	return address.IsLoopback() || local != nil && local.AddrPort().Addr().Unmap() == address.Unmap()
}

func refuse(w http.ResponseWriter, status int, code, message string) {
	writeJSON(w, status, map[string]any{"ok": false, "error": map[string]string{"code": code, "message": message}})
}
