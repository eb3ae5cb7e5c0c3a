package wire

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"rea/internal/fault"
	"rea/internal/testkit/testenv"
)

// memory is an application whose files are a map.
type memory struct {
	files  map[string][]byte
	broken error
}

func (m *memory) Get(context.Context) (map[string][]byte, any, error) {
	return m.files, map[string]any{}, m.broken
}

func (m *memory) Digest(context.Context) (string, error) { return fmt.Sprint(m.files), m.broken }

func (m *memory) Add(_ context.Context, files map[string][]byte) error {
	maps.Copy(m.files, files)
	return m.broken
}

func (m *memory) Reset(context.Context) error {
	clear(m.files)
	return m.broken
}

func serve(t *testing.T, s Server) (*httptest.Server, *memory) {
	app := &memory{files: map[string][]byte{}}
	s.Name, s.Data, s.Ready = "pad", app, func() error { return nil }
	s.MCP = http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})
	server := httptest.NewServer(s.Handler())
	t.Cleanup(server.Close)
	return server, app
}

func post(t *testing.T, server *httptest.Server, body string) *rpcError {
	t.Helper()
	got := testenv.Must(http.Post(server.URL+AppPath("pad"), "application/json", strings.NewReader(body)))
	defer got.Body.Close()
	var reply response[any]
	if err := json.NewDecoder(got.Body).Decode(&reply); err != nil || got.StatusCode != http.StatusOK {
		t.Fatalf("%s gave %s, %v", body, got.Status, err)
	}
	return reply.Error
}

func rpc(method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`, method, params)
}

func addOne(file string) string {
	return rpc(methodAdd, `{"parts":[{"kind":"file","file":`+file+`,"metadata":{"`+objectKey+`":{"path":"a"}}}]}`)
}

func TestFilesGoThereAndBack(t *testing.T) {
	server, _ := serve(t, Server{Token: "sesame"})
	want := map[string][]byte{"a b/\"é\"\n.txt": {0, 255}, "empty": {}}
	for _, address := range []string{server.URL + "/", server.URL + MCPPath, strings.TrimPrefix(server.URL, "http://")} {
		client := testenv.Must(Dial(t.Context(), address, "pad", "sesame"))
		if err := client.Add(t.Context(), want); err != nil {
			t.Fatal(err)
		}
		if got := testenv.Must(client.Files(t.Context())); !maps.EqualFunc(got, want, slices.Equal) {
			t.Errorf("got %q, want %q", got, want)
		}
		if err := client.Reset(t.Context()); err != nil || len(testenv.Must(client.Files(t.Context()))) != 0 {
			t.Errorf("the reset left files, or gave %v", err)
		}
	}
}

func TestErrorCodes(t *testing.T) {
	server, app := serve(t, Server{})
	for body, want := range map[string]int{
		`{"jsonrpc":`:                  codeParse,
		``:                             codeParse,
		`[]`:                           codeRequest,
		`{"id":1,"method":"data/get"}`: codeRequest,
		rpc("data/put", `{}`):          codeMethod,
		rpc(methodGet, `[]`):           codeParams,
		rpc(methodAdd, `{"parts":[]}`): codeParams,
		rpc(methodAdd, `{"parts":[{"kind":"folder"}]}`):                       codeParams,
		addOne(`{"bytes":"not base64"}`):                                      codeParams,
		addOne(`{}`):                                                          codeParams,
		rpc(methodAdd, `{"parts":[{"kind":"text","text":"hi"}]}`):             codeFailed,
		rpc(methodAdd, `{"parts":[{"kind":"file","file":{"bytes":"aGk="}}]}`): codeFailed,
	} {
		if got := post(t, server, body); got == nil || got.Code != want {
			t.Errorf("%s gave %+v, want code %d", body, got, want)
		}
	}
	app.broken = errors.New("the disk is full")
	for body, want := range map[string]string{rpc(methodGet, `{}`): "get_failed", rpc(methodReset, `null`): "reset_failed", addOne(`{"bytes":""}`): "add_failed"} {
		if got := post(t, server, body); got == nil || got.Code != codeFailed || fmt.Sprint(got.Data) != "map[code:"+want+"]" {
			t.Errorf("%s gave %+v, want %s", body, got, want)
		}
	}
}

func TestAddFetchesOverHTTPSOnly(t *testing.T) {
	plain := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a file was fetched over plain HTTP") }))
	defer plain.Close()
	files := http.NewServeMux()
	files.HandleFunc("/hi", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "hi") })
	files.Handle("/away", http.RedirectHandler(plain.URL, http.StatusFound))
	secure := httptest.NewTLSServer(files)
	defer secure.Close()
	server, app := serve(t, Server{Fetcher: secure.Client()})

	for _, uri := range []string{plain.URL, secure.URL + "/away", secure.URL + "/missing", "file://" + t.TempDir()} {
		if got := post(t, server, addOne(`{"uri":"`+uri+`"}`)); got == nil || len(app.files) != 0 {
			t.Errorf("%s was added", uri)
		}
	}
	if got := post(t, server, addOne(`{"uri":"`+secure.URL+`/hi"}`)); got != nil || string(app.files["a"]) != "hi" {
		t.Errorf("got %+v and the files %q", got, app.files)
	}
}

func TestGuards(t *testing.T) {
	server, _ := serve(t, Server{Token: "sesame", Hosts: []string{"trainer.example"}})
	port := server.URL[strings.LastIndex(server.URL, ":"):]
	for _, c := range []struct {
		path, header, value string
		want                int
	}{
		{CardPath, "", "", 200},
		{MCPPath, "", "", 200},
		{AppPath("pad"), "", "", 401},
		{rpcPath, "", "", 401},
		{rpcPath + "/ext/computer-ready/status", "", "", 401},
		{"/elsewhere", "", "", 401},
		{AppPath("pad"), "Authorization", "Bearer sesam", 401},
		{AppPath("pad"), "Authorization", "sesame", 401},
		{AppPath("pad"), "Authorization", "Bearer sesame", 200},
		{AppPath("other"), "Authorization", "Bearer sesame", 404},
		{MCPPath, "Host", "localhost" + port, 200},
		{MCPPath, "Host", "[::1]" + port, 200},
		{MCPPath, "Host", "Trainer.example", 200},
		{MCPPath, "Host", "rebound.example" + port, 403},
		{CardPath, "Host", "localhost.rebound.example", 403},
		{CardPath, "Host", "192.0.2.1" + port, 403},
		{MCPPath, "Origin", "http://localhost" + port, 200},
		{MCPPath, "Origin", "http://localhost:1", 403},
		{MCPPath, "Origin", "http://page.example" + port, 403},
		{AppPath("pad"), "Origin", "null", 403},
	} {
		verb := http.MethodPost
		if c.path == CardPath {
			verb = http.MethodGet
		}
		req := testenv.Must(http.NewRequest(verb, server.URL+c.path, nil))
		if c.header == "Host" {
			req.Host = c.value
		} else if c.header != "" {
			req.Header.Set(c.header, c.value)
		}
		got := testenv.Must(http.DefaultClient.Do(req))
		if got.Body.Close(); got.StatusCode != c.want {
			t.Errorf("%+v gave %s", c, got.Status)
		}
	}
}

func TestClientErrorsSayWhatToDo(t *testing.T) {
	server, app := serve(t, Server{Token: "sesame"})
	want := func(err error, words string) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error()+fault.Of(err).Hint, words) {
			t.Errorf("got %v, want %q in it or its hint", err, words)
		}
	}
	_, err := Dial(t.Context(), server.URL, "other", "")
	want(err, `it runs ["pad"]`)
	_, err = Dial(t.Context(), "ftp://", "pad", "")
	want(err, "not the address")
	want(testenv.Must(Dial(t.Context(), server.URL, "pad", "")).Reset(t.Context()), TokenVariable)

	app.files["../outside"] = nil
	_, err = testenv.Must(Dial(t.Context(), server.URL, "pad", "sesame")).Files(t.Context())
	want(err, "no path inside the home")

	server.Close()
	_, err = Dial(t.Context(), server.URL, "pad", "")
	want(err, "rea serve")
}
