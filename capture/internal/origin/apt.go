package origin

import (
	"context"
	"errors"
	"net/url"
	"os"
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
// It gives each repository's key to keep, which returns the key's content object.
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
	pkg.Kind = evidence.KindPackageFile
	for _, index := range offering(policy, targets, pkg.Version) {
		source := evidence.Source{Suite: index.Get("Release"), Components: strings.Fields(index.Get("Component")), Origin: index.Get("Origin")}
		if slices.Contains(distributions, source.Origin) {
			pkg.Kind = evidence.KindArchive
		} else if source.URI = withoutLogin(index.Get("Repo-URI")); pkg.Kind != evidence.KindArchive {
			pkg.Kind = evidence.KindAptRepository
		}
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

// AssumeDebian returns the sources of a package that is taken to be Debian's own, in no known suite.
func AssumeDebian(keep func([]byte) (evidence.ID, error)) []evidence.Source {
	source := evidence.Source{Origin: "Debian"}
	if keyring, err := os.ReadFile("/usr/share/keyrings/debian-archive-keyring.gpg"); err == nil {
		source.Key, _ = keep(keyring) // If the disk is full, the next checkpoint says so.
	}
	return []evidence.Source{source}
}

// offering returns the indexes that list a version. If none does, an update has replaced it, and those that list
// any version stand in. A distribution's security update comes with the index of the version that it replaces.
func offering(policy, targets, version string) []dpkg.Stanza {
	indexes := func(descriptions []string) []dpkg.Stanza {
		return slices.DeleteFunc(slices.Collect(dpkg.Stanzas(targets)), func(index dpkg.Stanza) bool {
			return !slices.Contains(descriptions, squeeze(index.Get("Description")))
		})
	}
	isVendors := func(index dpkg.Stanza) bool { return !slices.Contains(distributions, index.Get("Origin")) }
	exact, others := offers(policy, version)
	found := indexes(exact)
	switch {
	case len(found) == 0:
		return indexes(others)
	case slices.ContainsFunc(found, isVendors):
		return found
	}
	return append(found, slices.DeleteFunc(indexes(others), isVendors)...)
}

// offers reads `apt-cache policy`, and describes the indexes that list a version, and those that list another.
func offers(policy, version string) (exact, others []string) {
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
	return exact, others
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

func withoutLogin(uri string) string {
	if parsed, err := url.Parse(uri); err == nil && parsed.User != nil {
		parsed.User = nil
		uri = parsed.String()
	}
	return strings.TrimSuffix(uri, "/")
}
