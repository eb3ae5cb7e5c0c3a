package redact

import (
	"errors"
	"maps"
	"os"
	"os/user"
	"path"
	"slices"
	"strings"

	"rea/internal/desktop/guest"
)

// Identity is who and where a capture was made. An empty field is ignored.
type Identity struct {
	User     string
	FullName string
	Host     string
	Home     string
	// Folders gives the place of each folder that a computer has elsewhere, by that name in its home.
	Folders map[string]string
}

// Local returns the identity of this process's user, as far as it can be told.
func Local() Identity {
	var id Identity
	id.Host, _ = os.Hostname()
	// Root's home tells nothing of anyone, and many an XML path starts with "/root".
	if home, _ := os.UserHomeDir(); home != "/root" {
		id.Home = home
	}
	if current, err := user.Current(); err == nil {
		id.User, id.FullName = current.Username, current.Name
	}
	return id
}

// Pair is one further value to respell.
type Pair struct{ Old, New string }

// ParsePair reads OLD=NEW. It splits at the last "=", since NEW is the
// writer's to choose and OLD is not.
func ParsePair(s string) (Pair, error) {
	i := strings.LastIndexByte(s, '=')
	if i < 0 || strings.TrimSpace(s[:i]) == "" {
		// The text is not quoted back: it is what the user wants hidden.
		return Pair{}, errors.New("want OLD=NEW, such as 'Ada Lovelace=Jane Doe'")
	}
	return Pair{Old: s[:i], New: s[i+1:]}, nil
}

// Kind says which value was respelled without giving the value away.
type Kind string

// The kinds of respelled value.
const (
	KindHome       Kind = "home"
	KindUserAtHost Kind = "user@host"
	KindHost       Kind = "host"
	KindValue      Kind = "redacted value"
)

// A Respeller rewrites one identity and a list of pairs. The same input always
// gives the same bytes. It is safe for concurrent use.
type Respeller struct {
	// telling are those of the rules whose text must not be left behind.
	rules, telling rules
}

// New returns a Respeller for id and the extra pairs.
func New(id Identity, extra ...Pair) *Respeller {
	rs := id.rules()
	for _, p := range extra {
		rs = rs.add(KindValue, p.Old, p.New)
	}
	return newRespeller(rs)
}

func newRespeller(rs rules) *Respeller {
	rs = rs.sparingResults()
	return &Respeller{rules: rs, telling: rs.telling()}
}

// And returns a Respeller that also rewrites a second identity, but for a host name that tells nothing.
func (r *Respeller) And(id Identity) *Respeller {
	more := id.rules().telling().where(func(each rule) bool { return !r.rules.has(each.old) })
	return newRespeller(slices.Concat(r.rules, more))
}

func (id Identity) rules() (rs rules) {
	for _, name := range slices.Sorted(maps.Keys(id.Folders)) {
		if name != ".cache" { // That may be /tmp, and no bundle holds a cache.
			rs = rs.add(KindHome, id.Folders[name], path.Join(guest.Home, name))
		}
	}
	if home := path.Clean(id.Home); path.IsAbs(home) && home != "/" {
		rs = rs.add(KindHome, home, guest.Home)
	}
	for _, host := range hostNames(id.Host) {
		if id.User != "" {
			rs = rs.add(KindUserAtHost, id.User+"@"+host, guest.User+"@"+guest.Host)
		}
		rs = rs.add(KindHost, host, guest.Host)
	}
	return rs
}

// hostNames gives a qualified host name with its short form, which is what
// prompts and lock files hold.
func hostNames(host string) []string {
	if host == "" {
		return nil
	}
	short, _, _ := strings.Cut(host, ".")
	if strings.Trim(short, "0123456789") == "" {
		return []string{host}
	}
	return slices.Compact([]string{host, short})
}

// Text respells plain text: a prompt, a window title, something typed.
func (r *Respeller) Text(s string) string {
	return apply(s, r.rules.find(s))
}

// Path respells a home-relative file name. The bare host name stays, since a
// folder named like the host is more likely the application's own.
func (r *Respeller) Path(name string) string {
	return apply(name, r.rules.withoutHost().find(name))
}
