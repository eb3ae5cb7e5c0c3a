package evidence

import "time"

// Version is the version of the capture format that this package reads, and that capture writes.
const Version = 1

// RecordFile is the name of the record in a capture folder.
const RecordFile = "capture.json"

// The folders, inside a private capture, that hold the runs which measure its noise.
const (
	IdleFolder   = "idle"
	PlainFolder  = "plain"
	ReplayFolder = "replay"
)

// Result is what a capture recorded: the normalized_result of its record. All its paths are absolute.
type Result struct {
	Version     int         `json:"format_version"`
	Host        Host        `json:"host"`
	Application Application `json:"application"`
	Session     Session     `json:"session"`
	History     `json:"state"`
	Limitations []string `json:"limitations"`
}

// Host is the computer as the application saw it.
type Host struct {
	Platform     string `json:"platform"`
	Architecture string `json:"architecture"`
	Display      string `json:"display"`
	Home         string `json:"home"`
	// Folders gives the place of each XDG folder that is not in its usual one, by that name in the home.
	Folders  map[string]string `json:"folders,omitempty"`
	Hostname string            `json:"hostname"`
	User     string            `json:"user"`
	// FullName is the user's name in the account database, or "".
	FullName string `json:"full_name"`
	// Private is set when the application ran in a sandbox, so that every change is its own.
	Private bool    `json:"private"`
	Release Release `json:"os_release"`
	Screen  Size    `json:"screen"`
}

// Release is the operating system, from os-release(5).
type Release struct {
	ID       string `json:"id"`
	Version  string `json:"version_id"`
	Codename string `json:"codename"`
	Name     string `json:"pretty_name"`
}

// Size is a size in pixels.
type Size struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

// Why a session ended.
const (
	EndApplicationExited = "application_exited"
	EndStopRequested     = "stop_requested"
	EndTimeLimit         = "time_limit"
	EndCancelled         = "cancelled"
	// EndInterrupted stands in the record until the end, and so remains in a capture that was killed.
	EndInterrupted = "interrupted"
)

// Session is what the application did. Times ending in MS count from StartedAt.
type Session struct {
	StartedAt  time.Time `json:"started_at"`
	DurationMS int64     `json:"duration_ms"`
	EndReason  string    `json:"end_reason"`
	LaunchPID  int       `json:"launch_pid"`
	// Exit is how the launched process ended, or nil if that was not seen.
	Exit          *Exit  `json:"exit"`
	FirstWindowMS *int64 `json:"first_window_ms"`
	// WindowMatch identifies the main window. It is nil if none was seen.
	WindowMatch *WindowMatch `json:"window_match"`
	// RestartedAtSeed is set when the demonstration began in a fresh launch of Argv on the seed.
	RestartedAtSeed bool      `json:"restarted_at_seed"`
	Processes       []Process `json:"processes"`
	Windows         []Window  `json:"windows"`
	// OpenedFiles are the watched files that the application's processes were seen to hold open.
	OpenedFiles  []OpenedFile  `json:"opened_files"`
	BusNames     []string      `json:"bus_names"`
	DconfChanges []DconfChange `json:"dconf_changes"`
	// DconfDefaults holds, for the keys near those that were written, the value that each has while unset.
	DconfDefaults map[string]string `json:"dconf_defaults,omitempty"`
	// Stderr is the end of the application's standard error.
	Stderr string `json:"stderr"`
	// Cleanup is how the application was ended: none, closed, terminated, killed or incomplete.
	Cleanup string `json:"cleanup"`
}

// Exit is a process's exit code, or the signal that ended it.
type Exit struct {
	Code   *int   `json:"code"`
	Signal string `json:"signal,omitempty"`
}

// WindowMatch is the two halves of a window's WM_CLASS.
type WindowMatch struct {
	Class    string `json:"class"`
	Instance string `json:"instance"`
}

// Process is one process of the application.
type Process struct {
	PID         int      `json:"pid"`
	ParentPID   int      `json:"parent_pid"`
	Executable  string   `json:"executable"`
	Argv        []string `json:"argv"`
	FirstSeenMS int64    `json:"first_seen_ms"`
}

// Window is one top-level window of the application.
type Window struct {
	ID uint32 `json:"id"`
	WindowMatch
	// Type is the window's EWMH type in lower case, such as normal, dialog or splash.
	Type string `json:"type"`
	// Program is the executable or script that opened it, or "" if the window does not say.
	Program  string  `json:"program,omitempty"`
	OpenedMS int64   `json:"opened_ms"`
	ClosedMS *int64  `json:"closed_ms"`
	Titles   []Title `json:"titles"`
}

// Title is a window's title from some moment on.
type Title struct {
	AtMS  int64  `json:"at_ms"`
	Title string `json:"title"`
}

// OpenedFile is a file that the application held open or mapped.
type OpenedFile struct {
	Path        string `json:"path"`
	FirstSeenMS int64  `json:"first_seen_ms"`
	Written     bool   `json:"written"`
}

// DconfChange is a dconf key, or a folder of keys ending in a slash, that was written.
type DconfChange struct {
	AtMS int64  `json:"at_ms"`
	Key  string `json:"key"`
}
