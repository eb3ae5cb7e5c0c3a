package check

func init() {
	kinds["file_present"] = fileKind(true, " exists")
	kinds["file_absent"] = fileKind(false, " does not exist")
}

func fileKind(wanted bool, wording string) kind {
	return kind{
		python:   "check_files",
		describe: func(c Check) string { return c.File + wording },
		evaluate: func(g *grading, c Check) outcome {
			switch exists, err := g.state.exists(c.File); {
			case err != nil:
				return undecided("%v", err)
			case exists:
				return decide(wanted, "the file")
			}
			return noFile(!wanted)
		},
	}
}

func noFile(passed bool) outcome { return decide(passed, "no such file") }
