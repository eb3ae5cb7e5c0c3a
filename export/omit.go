package export

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"rea/evidence/role"
	"rea/export/bundle"
	"rea/internal/desktop/guest"
	"rea/internal/desktop/recovery"
	"rea/internal/escape"
)

// Two of the reasons for which a bundle lacks a file.
const (
	omittedByFlag      = "left out by --omit-path"
	notTheApplications = "not seen to be the application's"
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
		return omittedByFlag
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
	for _, f := range p.files {
		switch {
		case f.Name == "" || covers(p.owned, f.Name) || m.Owns(f.Name) || role.Transient(f.Name) != "":
		case f.Changed && f.Role == role.SharedDesktop:
			m.Seed.Unowned = append(m.Seed.Unowned, p.omission(f.Name, "shared with the desktop"))
		case f.Changed:
			m.Seed.Unowned = append(m.Seed.Unowned, p.omission(f.Name, notTheApplications))
		}
	}
}

// concealNames takes out of the manifest the names that may be as private as
// their files: those inside a folder that the user left out, and those that
// other programs wrote on a live desktop. Only the export's result has them.
func (p *Plan) concealNames() {
	seed := &p.manifest().Seed
	conceal := func(list []bundle.Omission, reason string) []bundle.Omission {
		return slices.DeleteFunc(list, func(o bundle.Omission) bool {
			if o.Reason == reason {
				p.undisclosed = append(p.undisclosed, o)
			}
			return o.Reason == reason
		})
	}
	if !p.capture.Host.Private {
		if seed.Unowned = conceal(seed.Unowned, notTheApplications); len(p.undisclosed) > 0 {
			p.limit("%s also changed, but not by the application as far as was seen; `rea inspect` lists the capture's files, and --state-path owns one.",
				escape.Count(len(p.undisclosed), "other file"))
		}
	}
	seed.Unseeded = conceal(seed.Unseeded, omittedByFlag)
	for _, name := range p.omitted {
		seed.Unseeded = append(seed.Unseeded, p.omission(name, omittedByFlag))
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
