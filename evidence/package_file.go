package evidence

import (
	"crypto/sha256"
	"io"
	"os"
	"path/filepath"
)

// DescribeFile identifies a download by its name, size and hash.
func DescribeFile(file string) (*PackageFile, error) {
	f, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	hash := sha256.New()
	size, err := io.Copy(hash, f)
	return &PackageFile{Name: filepath.Base(file), SHA256: ID(hash.Sum(nil)), Size: size}, err
}
