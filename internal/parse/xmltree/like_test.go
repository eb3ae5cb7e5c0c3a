package xmltree

import (
	"fmt"
	"strings"
	"testing"

	"rea/internal/testkit/testenv"
)

func TestOnlyWhatChangedIsParsedAgain(t *testing.T) {
	earlier := testenv.Must(Parse([]byte("<r><a>1</a> <a>2</a> <a><b/>3</a> <a>4</a></r>")))
	shared := map[*Node]bool{}
	walk(earlier.Root, func(n *Node) { shared[n] = true })
	var fresh []string
	walk(testenv.Must(ParseLike([]byte("<r><a>2</a><new/><a><b/>three</a><a>4</a></r>"), earlier)).Root, func(n *Node) {
		if !shared[n] {
			fresh = append(fresh, n.Name+n.Text)
		}
	})
	if got := strings.Join(fresh, " "); got != "r new a three" {
		t.Errorf("parsed %q", got)
	}
}

// spelled gives a tree without its spans, or the error.
func spelled(doc *Document, err error) string {
	if err != nil {
		return err.Error()
	}
	var out strings.Builder
	walk(doc.Root, func(n *Node) { fmt.Fprintf(&out, "%q %q %q %d\n", n.Name, n.Text, n.Attrs, len(n.Children)) })
	return out.String()
}

func FuzzParseLike(f *testing.F) {
	f.Add(sample, strings.Replace(sample, "x&amp;", "z", 1))
	f.Add(sample, strings.Replace(sample, " xmlns:t='u'", "", 1))
	f.Add("<r><a/><a/></r>", "<r><a/></r><a/>")
	deep := strings.Repeat("<a>", 256) + strings.Repeat("</a>", 256)
	f.Add(deep, "<a>"+deep+"</a>")
	f.Fuzz(func(t *testing.T, first, second string) {
		earlier, _ := Parse([]byte(first))
		if got, want := spelled(ParseLike([]byte(second), earlier)), spelled(Parse([]byte(second))); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	})
}
