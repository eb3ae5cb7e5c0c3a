// Package dataset writes bundles, with what was run on them, as a folder that
// is ready to upload as a Hugging Face dataset. It uploads nothing.
//
// Only what is listed goes in, and all of it is scanned first. Agents' logs and
// end files stay behind, and so does any result of an earlier version of a task.
package dataset

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"rea/export/bundle"
	"rea/internal/escape"
	"rea/internal/fault"
	"rea/internal/files/atomicfs"
	"rea/internal/files/memfs"
	"rea/redact"
)

// noLicense is the Hub's word for it. A licence on someone's files is not ours to choose.
const noLicense = "unknown"

// Options describe a dataset. The zero value is ready to use.
type Options struct {
	// Repo is NAME or OWNER/NAME on the Hub. It defaults to the first bundle's name.
	Repo string
	// Title heads the card.
	Title string
	// License is one of the Hub's identifiers, such as "cc-by-4.0".
	License string
	// Version is that of the rea which writes the dataset.
	Version string
	// TestShare, unless 0, is the share of the demonstrated tasks that go to a test split with their variants.
	TestShare float64
	// Approved leaves out every task that a person has not approved as it is now.
	Approved bool
	// RunReaders lets a bundle's readers run, in the sandbox, which leaving out some of its tasks needs.
	RunReaders bool

	// Identity is respelled in what the runs recorded, and looked for everywhere.
	Identity redact.Identity
	// Secrets are the user's build secrets.
	Secrets []redact.Secret
	// Allow holds the ids of findings to allow, besides those that export allowed.
	Allow []string
	// AllowUnread holds paths in the home that may keep a private spelling or stay unopened, besides those that export allowed.
	AllowUnread []string
}

// Result says what was written.
type Result struct {
	Directory string   `json:"directory"`
	Files     []string `json:"files"`
	Tasks     int      `json:"tasks"`
	// Trajectories counts the lines of trajectories.jsonl.
	Trajectories int `json:"trajectories"`
	// Upload is the shell line that uploads the folder.
	Upload string `json:"upload_command"`
	// Findings are the possible secrets and the personal data in the folder.
	Findings []redact.Finding `json:"findings"`
	// Unscanned are the files that could not be searched in full: pictures, above all.
	Unscanned []string `json:"unscanned"`
	Warnings  []string `json:"warnings"`
}

// A dataset is a folder being put together in memory.
type dataset struct {
	Options
	prompt  func(*bundle.Task) string
	Bundles []*member
	Tasks   []*entry

	files     memfs.Files
	respeller *redact.Respeller
	warnings  []string
}

// Write makes the folder dir, which must be missing or empty. However it ends,
// dir holds the whole dataset or none of it.
func Write(ctx context.Context, dir string, bundles []*bundle.Bundle, options Options) (*Result, error) {
	if err := cmp.Or(options.validate(), checkTarget(dir, bundles)); err != nil {
		return nil, err
	}
	d := &dataset{Options: options, files: memfs.Files{}, respeller: redact.New(options.Identity), warnings: []string{}, prompt: bundle.Prompts(bundles...)}
	for _, b := range bundles {
		if err := cmp.Or(ctx.Err(), d.add(ctx, b, len(bundles) > 1)); err != nil {
			return nil, err
		}
	}
	if len(d.Tasks) == 0 && d.Approved {
		return nil, fault.Invalid("no task is approved as it is now").WithHint("approve tasks with `rea review BUNDLE --serve` or `rea task approve`")
	}
	if len(d.Tasks) == 0 {
		return nil, fault.Invalid("there is no task to publish").WithHint("export the bundle with --prompt TEXT or --task FILE")
	}
	d.fillDefaults()
	if err := d.split(); err != nil {
		return nil, err
	}
	if err := cmp.Or(d.writeRecords(), d.writeCard()); err != nil {
		return nil, err
	}
	result := &Result{
		Directory: dir, Tasks: len(d.Tasks), Trajectories: d.Trajectories(), Warnings: d.warnings,
		Upload: fmt.Sprintf("hf upload %s %s . --repo-type dataset", d.Repo, escape.Shell(asOperand(dir))),
	}
	if err := d.screen(result); err != nil {
		return nil, err
	}
	for _, m := range d.Bundles {
		if !m.Packed {
			continue
		}
		if err := d.pack(m); err != nil {
			return nil, err
		}
	}
	result.Files = d.files.Names()
	err := atomicfs.CreateDir(dir, func(root *os.Root) error {
		return cmp.Or(atomicfs.WriteTree(root, ".", d.files), ctx.Err())
	})
	if err != nil {
		return nil, err
	}
	return result, nil
}

var (
	repoID    = regexp.MustCompile(`^(\w[\w.-]{0,95}/)?\w[\w.-]{0,95}$`)
	licenseID = regexp.MustCompile(`^[a-z0-9][a-z0-9.+-]*$`)
)

func (o Options) validate() error {
	if !(o.TestShare >= 0 && o.TestShare < 1) {
		return fault.Invalid("the test share must lie between 0 and 1").At("--test-share").WithHint("write a tenth as 0.1")
	}
	if o.Repo != "" && !repoID.MatchString(o.Repo) {
		return fault.Invalid("%q is not a repository's name", o.Repo).At("--repo").WithHint("write it as OWNER/NAME")
	}
	if o.License != "" && !licenseID.MatchString(strings.ToLower(o.License)) {
		return fault.Invalid("%q is not a licence's identifier", o.License).At("--license").WithHint("use one such as cc-by-4.0, mit or apache-2.0")
	}
	return nil
}

// checkTarget catches a forgotten DIR, which would make the last bundle the target.
func checkTarget(dir string, bundles []*bundle.Bundle) error {
	if _, err := bundle.Open(dir); err == nil {
		return fault.Invalid("%s is a bundle", dir).At(dir).WithHint("name a new folder last: rea publish BUNDLE... DIR")
	}
	seen := map[string]bool{}
	for _, b := range bundles {
		absolute, err := filepath.Abs(b.Dir)
		if err != nil {
			return err
		}
		if seen[absolute] {
			return fault.Invalid("%s is named twice", b.Dir).At(b.Dir)
		}
		seen[absolute] = true
	}
	return atomicfs.Vacant(dir)
}

func (d *dataset) fillDefaults() {
	d.Repo = cmp.Or(d.Repo, d.Bundles[0].Name+"-tasks")
	d.Title = cmp.Or(escape.Line(d.Title), "Computer-use tasks in "+d.Applications())
	if d.License = strings.ToLower(d.License); d.License == "" {
		d.License = noLicense
		d.warn("the card names no licence; choose one with --license")
	}
}

func (d *dataset) warn(format string, args ...any) {
	d.warnings = append(d.warnings, fmt.Sprintf(format, args...))
}

// asOperand keeps a folder's name from being read as a flag.
func asOperand(dir string) string {
	if strings.HasPrefix(dir, "-") {
		return "./" + dir
	}
	return dir
}
