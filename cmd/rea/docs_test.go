package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"

	"rea/internal/testkit/testenv"
)

var (
	fencedBlock  = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	codeSpan     = regexp.MustCompile("`[^`\n]+`")
	markdownLink = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading      = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor  = regexp.MustCompile(`[^\pL\pN _-]`)
	quotedWord   = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'[^']*'`)
	reaCommand   = regexp.MustCompile(`(?m)^(?:\$ )?(?:\w+=\S+ )*rea ([^|#>;&\n]+)`)
)

// eachPage runs a subtest on the README and on each page of the manual.
func eachPage(t *testing.T, test func(t *testing.T, file, text string)) {
	for _, file := range append(testenv.Must(filepath.Glob(testenv.Path("docs", "*.md"))), testenv.Path("README.md")) {
		t.Run(filepath.Base(file), func(t *testing.T) { test(t, file, string(testenv.Must(os.ReadFile(file)))) })
	}
}

func TestDocsLinksResolve(t *testing.T) {
	eachPage(t, func(t *testing.T, file, text string) {
		prose := codeSpan.ReplaceAllString(fencedBlock.ReplaceAllString(text, ""), "")
		for _, link := range markdownLink.FindAllStringSubmatch(prose, -1) {
			if strings.Contains(link[1], "://") {
				continue
			}
			target := file
			name, anchor, _ := strings.Cut(link[1], "#")
			if name != "" {
				target = filepath.Join(filepath.Dir(file), name)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: no such file", link[1])
			} else if anchor != "" && !slices.Contains(anchors(target), anchor) {
				t.Errorf("%s: no such heading", link[1])
			}
		}
	})
}

// anchors spells a page's headings as GitHub does in a link.
func anchors(file string) (all []string) {
	prose := fencedBlock.ReplaceAllString(string(testenv.Must(os.ReadFile(file))), "")
	for _, title := range heading.FindAllStringSubmatch(prose, -1) {
		all = append(all, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-"))
	}
	return all
}

func TestDocsShowRealVerbsAndFlags(t *testing.T) {
	shown := 0
	eachPage(t, func(t *testing.T, _, text string) {
		for _, words := range commandLines(text) {
			shown++
			if word := unknownWord(words); word != "" {
				t.Errorf("rea %s: there is no %s", strings.Join(words, " "), word)
			}
		}
	})
	if shown == 0 {
		t.Error("found no command in the docs")
	}
}

// commandLines returns the words after "rea" in each command of a page's shell blocks and code spans.
func commandLines(text string) (lines [][]string) {
	var scripts []string
	for _, block := range fencedBlock.FindAllStringSubmatch(text, -1) {
		if slices.Contains([]string{"sh", "console", ""}, block[1]) {
			scripts = append(scripts, strings.ReplaceAll(block[2], "\\\n", " "))
		}
	}
	for _, span := range codeSpan.FindAllString(fencedBlock.ReplaceAllString(text, ""), -1) {
		scripts = append(scripts, strings.Trim(span, "`"))
	}
	for _, script := range scripts {
		for _, command := range reaCommand.FindAllStringSubmatch(quotedWord.ReplaceAllString(script, "TEXT"), -1) {
			lines = append(lines, strings.Fields(command[1]))
		}
	}
	return lines
}

// unknownWord returns the first verb or flag that rea lacks, or "". A word in capitals stands for any verb.
func unknownWord(words []string) string {
	app := newApp()
	verbs, flags := app.Commands, app.Flags
	for _, word := range words {
		if strings.HasPrefix(word, "-") {
			name, _, _ := strings.Cut(strings.TrimLeft(word, "-"), "=")
			if name != "help" && name != "version" && !slices.ContainsFunc(flags, func(f cli.Flag) bool { return slices.Contains(f.Names(), name) }) {
				return word
			}
		} else if verbs != nil && word != strings.ToUpper(word) {
			i := slices.IndexFunc(verbs, func(verb *cli.Command) bool { return verb.HasName(word) })
			if i < 0 {
				return word
			}
			verbs, flags = verbs[i].Subcommands, verbs[i].Flags
		}
	}
	return ""
}
