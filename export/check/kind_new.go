package check

import (
	"path"
	"slices"

	"rea/internal/content"
	"rea/internal/files/memfs"
)

func init() {
	kinds["no_new_files"] = kind{
		fields:   []string{"ignore"},
		python:   "check_new",
		uncapped: true,
		describe: func(c Check) string { return c.File + " holds no new file" },
		evaluate: noNewFiles,
	}
}

func noNewFiles(g *grading, c Check) outcome {
	names, err := memfs.List(g.state.files, c.File)
	if err != nil {
		return undecided("%v", err)
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		return !g.seed.lacks(name) || slices.ContainsFunc(c.Ignore, func(pattern string) bool {
			glob := content.ParseGlob(pattern)
			return glob.Matches(name) || glob.Matches(path.Base(name))
		})
	})
	if len(names) > 0 {
		return fail("%s", listed(quoteAll(names)))
	}
	return decide(true, "none")
}
