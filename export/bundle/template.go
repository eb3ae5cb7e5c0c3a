package bundle

import (
	"bytes"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"text/template"

	"rea/internal/escape"
	"rea/internal/parse/jsonfile"
	"rea/templates"
)

// maxListed is the longest list in a README.
const maxListed = 20

// A template never prints a user's text but through one of these.
var spellings = template.FuncMap{
	"assign": func(name string, value any) (string, error) { return escape.Python("", name+" = ", value, "") },
	"argument": func(indent int, name string, value any) (string, error) {
		return escape.Python(strings.Repeat(" ", indent), name+"=", value, ",")
	},
	// agentenv takes the rest of the line, less its outer quotes; a YAML reader must agree.
	"frontMatter": func(text string) string {
		return `"` + strings.NewReplacer(`"`, "'", `\`, "/").Replace(escape.Line(text)) + `"`
	},
	"shell":  escape.Shell,
	"join":   strings.Join,
	"text":   escape.Prose,
	"code":   escape.Code,
	"codes":  func(texts []string) string { return list(texts, escape.Code) },
	"home":   inHome,
	"homes":  func(names []string) string { return list(names, inHome) },
	"fenced": escape.Block,
	"subject": func(line string) string {
		subject, _, _ := strings.Cut(line, ": ")
		return subject
	},
	"first": func(items any) any {
		all := reflect.ValueOf(items)
		return all.Slice(0, min(all.Len(), maxListed)).Interface()
	},
	"rest": func(items any) string {
		if more := reflect.ValueOf(items).Len() - maxListed; more > 0 {
			return fmt.Sprintf("\n- %d more, listed in `rea.json`", more)
		}
		return ""
	},
	"json": func(value any) (string, error) {
		data, err := jsonfile.Format(value, "  ")
		return escape.Block("json", string(bytes.TrimSpace(data))), err
	},
}

func inHome(name string) string { return escape.Code("~/" + name) }

func list(items []string, spelling func(string) string) string {
	spelled := make([]string, len(items))
	for i, item := range items {
		spelled[i] = spelling(item)
	}
	return strings.Join(spelled, ", ")
}

var pages = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(spellings).ParseFS(templates.Files, "bundle/*"))
})

func execute(source string, data any) ([]byte, error) {
	var out bytes.Buffer
	err := pages().ExecuteTemplate(&out, source+".tmpl", data)
	return out.Bytes(), err
}

func (o *output) page(name, source string, data any) {
	text, err := execute(source, data)
	o.put(name, text, err)
}

// python writes a module with the grader's modules that it imports joined in.
func (o *output) python(name, source string, data any) {
	head, err := execute(source, data)
	whole := ""
	if err == nil {
		whole, err = templates.Assemble(string(head))
	}
	o.put(name, []byte(whole), err)
}
