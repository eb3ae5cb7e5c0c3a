package view

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rea/internal/files/memfs"
	"rea/internal/parse/dconf"
	"rea/internal/testkit/testenv"
)

func viewOf[T string | []byte](data T) *File {
	return new(testenv.Must(Read(memfs.Files{"a": []byte(data)}, "a", Policy{})))
}

func listed(c Change) string {
	lines := []string{c.Kind}
	for i, items := range [][]Item{c.Added, c.Removed, c.Changed} {
		for _, item := range items {
			lines = append(lines, fmt.Sprintf("%c %s %v %v", "+-~"[i], item.Pointer, item.Before, item.After))
		}
	}
	return strings.Join(lines, "\n")
}

func table(rows ...any) *File {
	t := object{"columns": []any{"id", "v"}, "primary_key": []any{"id"}, "rows": rows}
	return &File{Format: "sqlite", View: object{"tables": object{"t": t}}}
}

func TestDiff(t *testing.T) {
	settings := func(keys dconf.Keys) *File { return viewOf(testenv.Must(dconf.Write(keys))) }
	for _, c := range []struct {
		before, after *File
		want          string
	}{
		{nil, viewOf("a"), "created"},
		{viewOf("a"), nil, "deleted"},
		{viewOf("\x00a"), viewOf("\x00b"), "content"},
		{viewOf("<a/>"), viewOf("<a"), "format"},
		{viewOf("a"), viewOf("PK\x03\x04"), "unreadable"},
		{viewOf("a\nb\nc"), viewOf("a\r\nc\r\nd"), "lines\n+ /lines/2 <nil> d\n- /lines/1 b <nil>"},
		{viewOf("[G]\na=1\nb=2"), viewOf("[G]\nb=3\na=1"), "keys\n~ /groups/G/b 2 3"},
		{settings(nil), settings(dconf.Keys{"/org/x/on": "true"}), "keys\n+ /groups/org~1x/on <nil> true"},
		{viewOf(`{"a":[1,2],"b":null}`), viewOf(`{"a":[0,1,2]}`), "values\n+ /a/0 <nil> 0\n- /b <nil> <nil>"},
		{
			viewOf(`<r><s><p n="1">a</p><p n="2">b</p></s></r>`), viewOf(`<r><s><p n="2">c</p></s></r>`),
			"values\n- /root/children/[name=s]/children/0 map[attributes:map[n:1] children:[a] name:p] <nil>" +
				"\n~ /root/children/[name=s]/children/[name=p]/children/0 b c",
		},
		{
			viewOf(`<p>a b</p>`), viewOf(`<p>a <c/></p>`),
			"values\n~ /root map[attributes:map[] children:[a b] name:p]" +
				" map[attributes:map[] children:[a  map[attributes:map[] children:[] name:c]] name:p]",
		},
		{
			table([]any{1.0, "a"}, []any{2.0, "b"}), table([]any{2.0, "c"}),
			"rows\n- /tables/t/rows/0 map[id:1 v:a] <nil>\n~ /tables/t/rows/0 map[id:2 v:b] map[id:2 v:c]",
		},
	} {
		if got := listed(Diff(c.before, c.after)); got != c.want {
			t.Errorf("got\n%s\nwant\n%s", got, c.want)
		}
	}
}

func TestManyEditsAreCountedExactlyAndListedInPart(t *testing.T) {
	var before, after strings.Builder
	for i := range 5000 {
		fmt.Fprintln(&before, "line", i)
		if fmt.Fprintln(&after, "line", i); i%10 == 0 {
			fmt.Fprintln(&after, "new")
		}
	}
	c := Diff(viewOf(before.String()), viewOf(after.String()))
	if c.AddedCount != 500 || c.RemovedCount != 0 || len(c.Added) != 100 || c.Complete {
		t.Errorf("%d added, %d listed, %d removed, complete %v", c.AddedCount, len(c.Added), c.RemovedCount, c.Complete)
	}
}

// follow resolves the pointers that Diff writes.
func follow(value any, pointer string) any {
	for _, segment := range strings.Split(pointer, "/")[1:] {
		segment = strings.NewReplacer("~1", "/", "~0", "~").Replace(segment)
		members, isArray := value.([]any)
		if index, err := strconv.Atoi(segment); !isArray {
			value = value.(object)[segment]
		} else if err == nil {
			value = members[index]
		} else {
			value = members[slices.IndexFunc(members, func(m any) bool { return "[name="+nameOf(m)+"]" == segment })]
		}
	}
	return value
}

func TestADiffPointsAtWhatItListsAndIsEmptyOnlyForEqualViews(t *testing.T) {
	for _, kind := range []string{"text", "xml", "json", "dconf", "zip"} {
		generate := generators[kind]
		t.Run(kind, rapid.MakeCheck(func(t *rapid.T) {
			before, after := viewOf(generate(t)), viewOf(generate(t))
			if c := Diff(before, before); c.AddedCount+c.RemovedCount+c.ChangedCount > 0 {
				t.Fatalf("a view differs from itself:\n%s", listed(c))
			}
			c := Diff(before, after)
			// Entries may differ in their order or their bytes, and still be no change.
			empty := c.AddedCount+c.RemovedCount+c.ChangedCount == 0
			if kind != "zip" && c.Complete && empty != reflect.DeepEqual(before.View, after.View) {
				t.Fatalf("%s\n%s\n%s", show(before), show(after), listed(c))
			}
			for _, item := range slices.Concat(c.Added, c.Changed) {
				if !reflect.DeepEqual(follow(after.View, item.Pointer), item.After) {
					t.Fatalf("%+v is not in %s", item, show(after))
				}
			}
			for _, item := range c.Removed {
				if !reflect.DeepEqual(follow(before.View, item.Pointer), item.Before) {
					t.Fatalf("%+v is not in %s", item, show(before))
				}
			}
		}))
	}
}

func TestWhatADiffOfLinesLeavesIsCommonToBoth(t *testing.T) {
	without := func(lines []string, items []Item) []string {
		for _, item := range slices.Backward(items) {
			i := testenv.Must(strconv.Atoi(strings.TrimPrefix(item.Pointer, "/lines/")))
			lines = slices.Delete(lines, i, i+1)
		}
		return lines
	}
	rapid.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOfN(rapid.StringMatching(`[a-z]\n`), 0, 90)
		before, after := lines.Draw(t, "before"), lines.Draw(t, "after")
		c := Diff(viewOf(strings.Join(before, "")), viewOf(strings.Join(after, "")))
		if !c.Complete || !slices.Equal(without(before, c.Removed), without(after, c.Added)) {
			t.Fatalf("%s", listed(c))
		}
	})
}

func TestADiffOfRowsTurnsOneTableIntoTheOther(t *testing.T) {
	tableOf := func(cells map[int]bool) *File {
		rows := []any{}
		for id, v := range cells {
			rows = append(rows, []any{float64(id), v})
		}
		return table(rows...)
	}
	rapid.Check(t, func(t *rapid.T) {
		tables := rapid.MapOf(rapid.IntRange(0, 9), rapid.Bool())
		before, after := tables.Draw(t, "before"), tables.Draw(t, "after")
		c, patched := Diff(tableOf(before), tableOf(after)), maps.Clone(before)
		for _, item := range c.Removed {
			delete(patched, int(item.Before.(object)["id"].(float64)))
		}
		for _, item := range slices.Concat(c.Added, c.Changed) {
			patched[int(item.After.(object)["id"].(float64))] = item.After.(object)["v"].(bool)
		}
		if !maps.Equal(patched, after) || len(after)-len(before) != c.AddedCount-c.RemovedCount {
			t.Fatalf("%s", listed(c))
		}
	})
}
