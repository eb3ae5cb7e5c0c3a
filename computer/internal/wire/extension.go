package wire

import (
	"encoding/json"
	"maps"
	"net/http"
	"strings"
)

// An Extension declares a part of the protocol, with its limits.
type Extension struct {
	URI    string         `json:"uri"`
	Params map[string]any `json:"params"`
	// Methods are what a server answers for it, over plain HTTP.
	Methods []Method `json:"-"`
}

// A Method is one call of an extension. An error from Answer refuses the call.
type Method struct {
	Name, Verb string
	Answer     func(params map[string]any) (any, error)
}

// mount serves the extension's methods, and returns it as a card lists it.
func (e Extension) mount(mux *http.ServeMux) Extension {
	if e.Methods == nil {
		return e
	}
	name, _, _ := strings.Cut(e.URI[strings.LastIndex(e.URI, ":")+1:], "/")
	listed := map[string]any{}
	for _, m := range e.Methods {
		endpoint := rpcPath + "/ext/" + name + "/" + m.Name
		listed[m.Name] = map[string]string{"method": m.Verb, "endpoint": endpoint}
		mux.Handle(m.Verb+" "+endpoint, m)
	}
	params := map[string]any{"methods": listed}
	maps.Copy(params, e.Params)
	return Extension{URI: e.URI, Params: params}
}

func (m Method) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var params map[string]any
	if m.Verb == http.MethodPost {
		if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, 1<<20)).Decode(&params); err != nil {
			refuse(w, http.StatusBadRequest, "invalid_argument", "the body must be a JSON object")
			return
		}
	}
	answer, err := m.Answer(params)
	if err != nil {
		refuse(w, http.StatusNotImplemented, "unsupported", err.Error())
		return
	}
	writeJSON(w, http.StatusOK, answer)
}
