package export

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"rea/evidence/role"
	"rea/export/bundle"
	"rea/internal/desktop/guest"
	"rea/internal/desktop/recovery"
)

// droppedByAgentenv are the names that agentenv leaves out when it copies an environment.
var droppedByAgentenv = []string{".DS_Store", "Thumbs.db", "desktop.ini", "__pycache__"}

// whyOmitted says why no state holds an owned file, or gives "" if its name is no reason.
// Every state asks about every file, so the answer is kept.
func (p *Plan) whyOmitted(name string) string {
	reason, judged := p.omissions[name]
	if !judged {
		reason = p.judgeName(name)
		p.omissions[name] = reason
	}
	return reason
}

func (p *Plan) judgeName(name string) string {
	switch {
	case covers(p.omitted, name):
		return "left out by --omit-path"
	case role.Transient(name) != "":
		return "a " + role.Transient(name)
	case recovery.IsFile(name):
		return "a copy kept for recovery"
	case strings.Contains(name, `\`) || !norm.NFC.IsNormalString(name):
		return "agentenv would change its name"
	case slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return slices.Contains(droppedByAgentenv, part) }):
		return "agentenv drops files of this name"
	}
	return ""
}

// listUnowned records what changed outside the owned paths, so that the user can own it.
func (p *Plan) listUnowned() {
	m := p.manifest()
	starting := 0
	for _, f := range p.files {
		switch {
		case f.Name == "" || covers(p.owned, f.Name) || m.Owns(f.Name) || role.Transient(f.Name) != "":
		case f.Changed && f.Role == role.SharedDesktop:
			m.Seed.Unowned = append(m.Seed.Unowned, p.omission(f.Name, "shared with the desktop"))
		case f.Changed:
			m.Seed.Unowned = append(m.Seed.Unowned, p.omission(f.Name, "not seen to be the application's"))
		case p.capture.Host.Private && f.Role == role.Unrelated:
			starting++
		}
	}
	if starting > 0 {
		p.limit("The seed lacks %d of the starting files, which the application did not use; --state-path owns them.", starting)
	}
}

// omission names a file that the bundle only mentions. Nothing opens it by this
// name, so the host goes even before a hyphen, as in a lock's HOST-PID.
func (p *Plan) omission(name, reason string) bundle.Omission {
	shown := p.respeller.Text(name)
	if host := p.capture.Host.Hostname; host != "" {
		shown = strings.ReplaceAll(shown, host+"-", guest.Host+"-")
	}
	return bundle.Omission{File: shown, Reason: reason}
}
