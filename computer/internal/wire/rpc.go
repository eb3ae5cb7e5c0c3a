package wire

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"time"
)

const (
	maxFileBytes = 1 << 30
	// maxBodyBytes has room for one largest file in base64.
	maxBodyBytes = maxFileBytes/3*4 + 1<<20
	callTimeout  = 300 * time.Second
)

// JSON-RPC's error codes.
const (
	codeParse   = -32700
	codeRequest = -32600
	codeMethod  = -32601
	codeParams  = -32602
	codeFailed  = -32000
)

type request struct {
	JSONRPC string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Method  string          `json:"method"`
	Params  json.RawMessage `json:"params"`
}

type response[R any] struct {
	JSONRPC string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Result  R               `json:"result,omitempty"`
	Error   *rpcError       `json:"error,omitempty"`
}

type rpcError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
	Data    any    `json:"data,omitempty"`
}

func badParams(format string, args ...any) *rpcError {
	return &rpcError{codeParams, "Invalid params", map[string]string{"detail": fmt.Sprintf(format, args...)}}
}

func failed(code string, err error) *rpcError {
	return &rpcError{codeFailed, err.Error(), map[string]string{"code": code}}
}

// A method answers one JSON-RPC method.
type method func(ctx context.Context, params json.RawMessage) (any, *rpcError)

// methods is a JSON-RPC endpoint. Its errors are HTTP 200, as agentenv's are.
type methods map[string]method

func (m methods) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	reply := response[any]{JSONRPC: "2.0"}
	req, fault := readRequest(http.MaxBytesReader(w, r.Body, maxBodyBytes))
	reply.ID, reply.Error = req.ID, fault
	if fault == nil {
		// A caller that hangs up must not leave the application half reset.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), callTimeout)
		defer cancel()
		reply.Result, reply.Error = m.call(ctx, req)
	}
	if files, ok := reply.Result.(payload); ok {
		w.Header().Set("Content-Type", "application/json")
		files.stream(w, req.ID)
		return
	}
	writeJSON(w, http.StatusOK, reply)
}

func readRequest(body io.Reader) (request, *rpcError) {
	var req request
	data, err := io.ReadAll(body)
	if err != nil {
		return req, &rpcError{Code: codeRequest, Message: "Invalid Request: " + err.Error()}
	}
	err = json.Unmarshal(data, &req)
	if _, ok := errors.AsType[*json.SyntaxError](err); ok {
		return req, &rpcError{Code: codeParse, Message: "Parse error: " + err.Error()}
	}
	if err != nil || req.JSONRPC != "2.0" || req.Method == "" {
		return req, &rpcError{Code: codeRequest, Message: `Invalid Request: send one object with "jsonrpc": "2.0" and a "method"`}
	}
	return req, nil
}

func (m methods) call(ctx context.Context, req request) (any, *rpcError) {
	answer, ok := m[req.Method]
	if !ok {
		return nil, &rpcError{Code: codeMethod, Message: fmt.Sprintf("Method not found: %s; this address has %v", req.Method, slices.Sorted(maps.Keys(m)))}
	}
	if len(req.Params) == 0 || string(req.Params) == "null" {
		req.Params = json.RawMessage("{}")
	}
	if req.Params[0] != '{' {
		return nil, badParams("params must be an object")
	}
	return answer(ctx, req.Params)
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // Only a caller that has gone makes this fail.
}
