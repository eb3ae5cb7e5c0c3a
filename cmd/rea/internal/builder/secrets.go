package builder

import (
	"io/fs"
	"slices"
	"sync"

	"rea/internal/fault"
	"rea/redact"
)

const secretsFolder = "~/.config/rea/build-secrets"

// secrets are all the build secrets that the server has seen. One stays secret
// after its file is changed or removed, since an application may still hold it.
type secrets struct {
	mu   sync.Mutex
	seen []redact.Secret
}

// load returns the secrets that are on disk now, and all that ever were.
func (s *secrets) load() (current, all []redact.Secret, err error) {
	current, err = redact.LoadSecrets()
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, secret := range current {
		if !slices.Contains(s.seen, secret) {
			s.seen = append(s.seen, secret)
		}
	}
	return current, slices.Clone(s.seen), err
}

func (s *secrets) named(handle string) (redact.Secret, error) {
	current, _, err := s.load()
	if err != nil {
		return redact.Secret{}, err
	}
	handles := []string{}
	for _, secret := range current {
		if secret.Handle == handle {
			return secret, nil
		}
		handles = append(handles, secret.Handle)
	}
	// The handle is not quoted back, in case it is the password itself.
	return redact.Secret{}, fault.Invalid("no secret has that handle; the handles are %q", handles).At("secret").
		WithHint("ask the user to put the secret in the file %s/HANDLE, with mode 600, and not to show it to you", secretsFolder)
}

func (s *secrets) scanner() *redact.Scanner {
	_, all, _ := s.load() // A folder that cannot be read stops type_secret and export, which say so.
	return redact.NewScanner(redact.Identity{}, all...)
}

// heldIn returns the first file that holds a build secret, or "". Such files are never quoted: masking
// finds a whole secret, and a message may cut one in two.
func (s *secrets) heldIn(files fs.FS) (string, error) {
	if _, all, _ := s.load(); len(all) == 0 {
		return "", nil
	}
	findings, err := s.scanner().Tree(files)
	if i := slices.IndexFunc(findings, func(f redact.Finding) bool { return f.Class == redact.ClassBuildSecret }); i >= 0 {
		return findings[i].File, nil
	}
	return "", err
}

// maskTree masks each string of a decoded JSON value.
func maskTree(scanner *redact.Scanner, value any) any {
	switch value := value.(type) {
	case string:
		return scanner.Mask(value)
	case []any:
		for i, item := range value {
			value[i] = maskTree(scanner, item)
		}
	case map[string]any:
		masked := map[string]any{}
		for name, item := range value {
			masked[scanner.Mask(name)] = maskTree(scanner, item)
		}
		return masked
	}
	return value
}
