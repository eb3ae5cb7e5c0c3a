package check

import (
	"testing"

	"rea/internal/files/layout"
)

func TestEntriesAreGradedByTypeTargetAndMode(t *testing.T) {
	laid := layout.Layout{
		Folders: []string{"d/empty/within"},
		Links:   map[string]string{"d/near": "../e/./file", "d/far": "/home/user/e/file", "d/out": "../../../../etc/hosts"},
		Modes:   map[string]layout.Mode{"d/script": 0o750, "e": 0o700},
	}
	seed := homeWith("d/script", "", "e/file", "")
	for check, want := range map[string]string{
		`"file": "d/script", "type": "file", "mode": "0750"`:             "",
		`"file": "d/script", "type": "file", "min": "500", "max": "755"`: "",
		`"file": "d/script", "type": "file", "min": "111"`:               "a file with the mode 750",
		`"file": "d/script", "type": "file", "max": "700"`:               "a file with the mode 750",
		`"file": "e/file", "type": "file", "mode": "644"`:                "",
		`"file": "e", "type": "folder", "mode": "700"`:                   "",
		`"file": "d/empty", "type": "folder"`:                            "",
		`"file": "d/empty", "type": "nothing"`:                           "a folder with the mode 755",
		`"file": "d/emp", "type": "folder"`:                              "nothing of that name",
		`"file": "d/emp", "type": "nothing"`:                             "",
		`"file": "d/near", "type": "link", "target": "e/file"`:           "",
		`"file": "d/far", "type": "link", "target": "e/file"`:            "",
		`"file": "d/near", "type": "link", "target": "/home/user/e"`:     `a link to "e/file"`,
		`"file": "d/out", "type": "link", "target": "/etc/hosts"`:        "",
		`"file": "d/near", "type": "file"`:                               `a link to "e/file"`,
		`"file": "e/file", "type": "link"`:                               "a file with the mode 644",
	} {
		task := taskOf(t, `{"kind": "entry_is", `+check+`}`)
		carried := gradeBoth(t, task, seed, seed.With(homeWith(layout.File, string(laid.Bytes())))).Results[0]
		inherited := gradeBothWith(t, task, seed, seed, Options{Layout: laid}).Results[0]
		if carried != inherited || carried.Result != (want == "") || !carried.Result && carried.Found != want {
			t.Errorf("%s: %s, and with the seed's layout: %s", check, carried.Description, inherited.Description)
		}
	}
}
