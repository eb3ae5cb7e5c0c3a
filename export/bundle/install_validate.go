package bundle

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"rea/evidence"
)

var architectures = []string{"amd64", "arm64"}

// These also keep each value to one word of one line, in apt's sources and in a Dockerfile.
var (
	webAddress    = regexp.MustCompile(`^https?://[\w.~:/?\[\]@!$&'()*+,;=%-]+$`)
	sha256Hex     = regexp.MustCompile(`^[0-9a-f]{64}$`)
	aptWord       = regexp.MustCompile(`^[\w./+~-]+$`)
	componentName = regexp.MustCompile(`^[a-z-]+$`)
	releaseName   = regexp.MustCompile(`^([a-z0-9._]+-[a-z0-9._-]*)?$`)
)

func (i Install) validate() error {
	err := cmp.Or(allMatch("a package", aptPackage, i.Packages), allMatch("a component", componentName, i.Components))
	if i.Pin != nil {
		if len(i.Packages) == 0 || i.Download != nil {
			return errors.New("a pin needs an application that comes from apt")
		}
		err = cmp.Or(err,
			allMatch("a pinned package", aptPackage, []string{i.Packages[0] + "=" + i.Pin.Version}),
			allMatch("a release", releaseName, []string{i.Pin.Release}))
	}
	if i.Repository != nil {
		err = cmp.Or(err, i.Repository.validate())
	}
	if i.Download != nil {
		err = cmp.Or(err, i.Download.validate())
	}
	return err
}

func (r *Repository) validate() error {
	const packetBit = 0x80 // set in the first byte of any binary OpenPGP key
	if len(r.Key) == 0 || r.Key[0]&packetBit == 0 && !strings.HasSuffix(r.KeyFile(), ".asc") {
		return errors.New("the repository's key is not an OpenPGP public key")
	}
	if flat := strings.HasSuffix(r.Suite, "/"); flat != (len(r.Components) == 0) {
		return fmt.Errorf("the suite %q needs components, or else must end in a slash and have none", r.Suite)
	}
	if base := r.Base; base != nil {
		if err := cmp.Or(validAddress(base.URI), allMatch("a suite", aptWord, []string{base.Suite})); err != nil {
			return err
		}
	}
	return cmp.Or(validAddress(r.URI), allMatch("a package", aptPackage, r.Packages),
		allMatch("a suite or a component", aptWord, append([]string{r.Suite}, r.Components...)))
}

func (d *Download) validate() error {
	switch {
	case d.File() == "":
		return fmt.Errorf("%q is not a kind of download", d.Kind)
	case !sha256Hex.MatchString(d.SHA256):
		return fmt.Errorf("%q is not a SHA-256, which is 64 hexadecimal digits", d.SHA256)
	case d.Architecture != "" && !slices.Contains(architectures, d.Architecture):
		return fmt.Errorf("a computer is %s, not %q", strings.Join(architectures, " or "), d.Architecture)
	case d.Kind != evidence.KindPackageFile && (!fs.ValidPath(d.Program) || d.Program == "." || strings.Contains(d.Program, "\x00")):
		return fmt.Errorf("the program %q is not a path inside the download", d.Program)
	}
	return cmp.Or(validAddress(d.URL), allMatch("a package", aptPackage, d.Depends))
}

func validAddress(address string) error {
	parsed, err := url.Parse(address)
	switch {
	case err == nil && parsed.User != nil:
		return fmt.Errorf("the URL on %s holds a login, which would be shared with the bundle", parsed.Host)
	case err != nil || parsed.Host == "" || !webAddress.MatchString(address):
		return fmt.Errorf("%q is not an http or https URL with any odd character percent-encoded", address)
	}
	return nil
}
