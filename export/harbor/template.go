package harbor

import (
	"bytes"
	"encoding/json"
	"path"
	"strings"
	"sync"
	"text/template"

	"rea/internal/escape"
	"rea/internal/files/memfs"
	"rea/templates"
)

// A template never prints a user's text but through one of these, or as the whole prompt.
var spellings = template.FuncMap{
	"assign": func(name string, value any) (string, error) { return escape.Python("", name+" = ", value, "") },
	"shell":  escape.Shell,
	"words": func(words []string) string {
		spelled := make([]string, len(words))
		for i, word := range words {
			spelled[i] = escape.Shell(word)
		}
		return strings.Join(spelled, " ")
	},
	// JSON is also a Dockerfile's form for a command with no shell, and a TOML string but for DEL.
	"quoted": func(value any) (string, error) {
		data, err := json.Marshal(value)
		return strings.ReplaceAll(string(data), "\x7f", `\u007f`), err
	},
	"folderOf": path.Dir,
	"line":     escape.Line,
	"text":     escape.Prose,
	"code":     escape.Code,
	"fenced":   escape.Block,
}

var pages = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(spellings).ParseFS(templates.Files, "harbor/*"))
})

// render writes a file from the template of its base name.
func render(files memfs.Files, name string, data any) error {
	var out bytes.Buffer
	err := pages().ExecuteTemplate(&out, path.Base(name)+".tmpl", data)
	files[name] = out.Bytes()
	return err
}
