package computer

import (
	"context"
	"errors"
	"io/fs"
	"testing"
	"testing/synctest"
	"time"

	"rea/export/bundle"
	"rea/internal/files/memfs"
)

// A saving is a file whose text follows the clock, which is synctest's.
type saving struct {
	start time.Time
	text  func(since time.Duration) (string, error)
}

func (s saving) Files(context.Context) (fs.FS, error) {
	text, err := s.text(time.Since(s.start))
	return memfs.Files{"doc": []byte(text)}, err
}

func TestSettle(t *testing.T) {
	gone := errors.New("gone")
	for name, c := range map[string]struct {
		text    func(time.Duration) (string, error)
		want    string
		settled bool
		took    time.Duration
		err     error
	}{
		"at rest": {
			text: func(time.Duration) (string, error) { return "seed", nil },
			want: "seed", settled: true, took: 3 * time.Second,
		},
		"a late save in two halves": {
			text: func(since time.Duration) (string, error) {
				return []string{"seed", "half", "whole"}[min(2, since/(1500*time.Millisecond))], nil
			},
			want: "whole", settled: true, took: 6 * time.Second,
		},
		"never at rest": {
			text: func(since time.Duration) (string, error) { return min(since, 14*time.Second).String(), nil },
			want: "14s", took: 15 * time.Second,
		},
		"an application that goes away": {
			text: func(since time.Duration) (string, error) { return "seed", map[bool]error{true: gone}[since > 0] },
			err:  gone,
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				start := time.Now()
				files, settled, err := Settle(t.Context(), saving{start, c.text}, bundle.Settle{HoldMS: 3000, LimitMS: 15000})
				if !errors.Is(err, c.err) {
					t.Fatalf("got the error %v, want %v", err, c.err)
				}
				if err != nil {
					return
				}
				if got, _ := fs.ReadFile(files, "doc"); string(got) != c.want || settled != c.settled || time.Since(start) != c.took {
					t.Errorf("got %q, settled %t, after %s", got, settled, time.Since(start))
				}
			})
		})
	}
}
