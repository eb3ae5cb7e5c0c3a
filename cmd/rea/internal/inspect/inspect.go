// Package inspect reports each file of a capture: its role, its versions as
// typed views, and the changes from one version to the next.
package inspect

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"rea/evidence"
	"rea/evidence/role"
	"rea/evidence/view"
	"rea/internal/fault"
	"rea/internal/files/memfs"
)

// Options say what to report.
type Options struct {
	Policy view.Policy
	// Paths keeps the report to these files and folders: absolute, or relative to the captured home.
	Paths []string
	// SkipUnchanged spares reading the files that have one version only.
	SkipUnchanged bool
}

// Report is the result of inspect.
type Report struct {
	Capture          Summary     `json:"capture"`
	Policy           view.Policy `json:"effective_view_policy"`
	ApplicationNames []string    `json:"application_names"`
	Limitations      []string    `json:"limitations"`
	Paths            []Path      `json:"paths"`
}

// Summary identifies the capture.
type Summary struct {
	EvidenceID     string              `json:"evidence_id"`
	Home           string              `json:"home"`
	Checkpoints    []string            `json:"checkpoints"`
	Limitations    []string            `json:"limitations"`
	OmittedContent []evidence.Omission `json:"omitted_content"`
}

// Path is one file over the whole capture.
type Path struct {
	Path     string    `json:"path"`
	HomePath *string   `json:"home_path"` // nil outside the home
	Role     role.Role `json:"role"`
	Reasons  []string  `json:"reasons"`
	Format   *string   `json:"format"` // of the last version that has one
	Versions []Version `json:"versions"`
	Changes  []Change  `json:"changes"`
}

// Run reads the files of a capture.
func Run(ctx context.Context, capture *evidence.Capture, options Options) (*Report, error) {
	files, err := choose(capture, options.Paths)
	if err != nil {
		return nil, err
	}
	report := &Report{
		Capture: summarise(capture), Policy: options.Policy.Filled(),
		ApplicationNames: append([]string{}, capture.Application.Names...),
		Limitations:      []string{"Roles are inferred from where a file is, who opened it and the window titles."},
		Paths:            make([]Path, len(files)),
	}
	history := historyOf(capture)
	for i, file := range files {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		p := &report.Paths[i]
		*p = Path{Path: file.Path, Role: file.Role, Reasons: file.Reasons, Changes: []Change{}}
		if file.Name != "" {
			p.HomePath = &file.Name
		}
		p.Versions = history.versions(file.Path)
		if len(p.Versions) > 1 || !options.SkipUnchanged {
			if err := p.read(capture, options.Policy); err != nil {
				return nil, fmt.Errorf("%s: %w", file.Path, err)
			}
		}
	}
	return report, nil
}

func summarise(capture *evidence.Capture) Summary {
	summary := Summary{
		EvidenceID: capture.Record.ID, Home: capture.Host.Home,
		Limitations:    append([]string{}, capture.Limitations...),
		OmittedContent: append([]evidence.Omission{}, capture.OmittedContent...),
	}
	for _, checkpoint := range capture.Checkpoints {
		summary.Checkpoints = append(summary.Checkpoints, checkpoint.Name)
	}
	return summary
}

func choose(capture *evidence.Capture, wanted []string) ([]role.File, error) {
	files := role.Of(capture)
	if len(wanted) == 0 {
		return files, nil
	}
	folders := make([]string, len(wanted))
	for i, given := range wanted {
		if folders[i] = path.Clean(given); !path.IsAbs(given) {
			folders[i] = path.Join(capture.Host.Home, strings.TrimPrefix(given+"/", "~/"))
		}
	}
	files = slices.DeleteFunc(files, func(file role.File) bool {
		return !slices.ContainsFunc(folders, func(folder string) bool { return memfs.Under(file.Path, folder) })
	})
	if len(files) == 0 {
		return nil, fault.Invalid("the capture has no file under %s", strings.Join(folders, " or ")).At("--state-path").
			WithHint("name a path in the captured home, such as Documents; without --state-path, all are listed")
	}
	return files, nil
}
