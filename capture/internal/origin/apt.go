package origin

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"rea/evidence"
	"rea/internal/host/dpkg"
)

// ErrNoLists means that apt cannot say which repository offers what.
var ErrNoLists = errors.New("apt has no package lists")

// distributions are the Origin fields of the distributions' own archives.
var distributions = []string{"Debian", "Ubuntu"}

// Trace asks apt which repositories offer a deb, and sets its kind and sources.
// It gives each vendor's key to keep, which returns the key's content object.
func Trace(ctx context.Context, pkg *evidence.Package, keep func([]byte) (evidence.ID, error)) error {
	var policy, targets string
	var asking errgroup.Group
	asking.Go(func() (err error) { policy, err = run(ctx, "apt-cache", "policy", "--", pkg.Name); return err })
	asking.Go(func() (err error) {
		targets, err = run(ctx, "apt-get", "indextargets", "Identifier: Packages")
		return err
	})
	if err := asking.Wait(); err != nil {
		return err
	}
	if strings.TrimSpace(targets) == "" {
		return ErrNoLists
	}
	offered := offers(policy, pkg.Version)
	pkg.Kind = evidence.KindPackageFile
	for index := range dpkg.Stanzas(targets) {
		if !slices.Contains(offered, squeeze(index.Get("Description"))) {
			continue
		}
		source := evidence.Source{Suite: index.Get("Release"), Components: strings.Fields(index.Get("Component")), Origin: index.Get("Origin")}
		if slices.Contains(distributions, source.Origin) {
			pkg.Kind, pkg.Sources = evidence.KindArchive, append(pkg.Sources, source)
			continue
		}
		if pkg.Kind != evidence.KindArchive {
			pkg.Kind = evidence.KindAptRepository
		}
		source.URI = withoutLogin(index.Get("Repo-URI"))
		if key := repositoryKey(index); key != nil {
			var err error
			if source.Key, err = keep(key); err != nil {
				return err
			}
		}
		pkg.Sources = append(pkg.Sources, source)
	}
	return nil
}

// offers reads `apt-cache policy`, and returns the indexes that list a version.
// If none does, an update has replaced it, and those that list any version stand in.
func offers(policy, version string) []string {
	var exact, others []string
	_, table, _ := strings.Cut(policy, "Version table:")
	current := ""
	for line := range strings.Lines(table) {
		fields := strings.Fields(strings.TrimPrefix(line, " ***"))
		switch {
		case len(fields) < 2:
		case !strings.HasPrefix(line, "      "):
			current = fields[0]
		case fields[len(fields)-1] != "Packages":
		case current == version:
			exact = append(exact, strings.Join(fields[1:], " "))
		default:
			others = append(others, strings.Join(fields[1:], " "))
		}
	}
	if exact == nil {
		return others
	}
	return exact
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

func withoutLogin(uri string) string {
	if parsed, err := url.Parse(uri); err == nil && parsed.User != nil {
		parsed.User = nil
		uri = parsed.String()
	}
	return strings.TrimSuffix(uri, "/")
}
