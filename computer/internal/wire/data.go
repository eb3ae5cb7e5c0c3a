package wire

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
)

// Data is the application's files, by home-relative name.
type Data interface {
	// Get returns the owned files, and the content of the data part that follows them.
	Get(ctx context.Context) (files map[string][]byte, state any, err error)
	// Digest changes whenever the files do.
	Digest(ctx context.Context) (string, error)
	// Add writes all of the files or none.
	Add(ctx context.Context, files map[string][]byte) error
	Reset(ctx context.Context) error
}

type dataMethods struct {
	data    Data
	fetcher *http.Client
}

func (d dataMethods) get(ctx context.Context, _ json.RawMessage) (any, *rpcError) {
	files, state, err := d.data.Get(ctx)
	if err != nil {
		return nil, failed("get_failed", err)
	}
	return payload{append(fileParts(files), part{Kind: "data", Data: state})}, nil
}

type digested struct {
	Digest string `json:"digest"`
}

func (d dataMethods) digest(ctx context.Context, _ json.RawMessage) (any, *rpcError) {
	digest, err := d.data.Digest(ctx)
	if err != nil {
		return nil, failed("get_failed", err)
	}
	return digested{digest}, nil
}

func fileParts(files map[string][]byte) []part {
	parts := make([]part, 0, len(files)+1)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		parts = append(parts, filePart(name, files[name]))
	}
	return parts
}

func (d dataMethods) reset(ctx context.Context, _ json.RawMessage) (any, *rpcError) {
	if err := d.data.Reset(ctx); err != nil {
		return nil, failed("reset_failed", err)
	}
	return struct{}{}, nil
}

func (d dataMethods) add(ctx context.Context, params json.RawMessage) (any, *rpcError) {
	var given payload
	if err := json.Unmarshal(params, &given); err != nil {
		return nil, badParams("parts: %v", err)
	}
	if len(given.Parts) == 0 {
		return nil, badParams("parts needs at least one part")
	}
	for i, p := range given.Parts {
		if !slices.Contains([]string{"file", "data", "text"}, p.Kind) {
			return nil, badParams("parts[%d] has the unknown kind %q", i, p.Kind)
		}
		if p.Kind == "file" && (p.File == nil || p.File.Bytes == nil && p.File.URI == "") {
			return nil, badParams("parts[%d].file needs bytes or a uri", i)
		}
	}
	files, err := d.contents(ctx, given.Parts)
	if err == nil {
		err = d.data.Add(ctx, files)
	}
	if err != nil {
		return nil, failed("add_failed", err)
	}
	return struct{}{}, nil
}

func (d dataMethods) contents(ctx context.Context, parts []part) (map[string][]byte, error) {
	files, budget := map[string][]byte{}, int64(maxFileBytes)
	for _, p := range parts {
		name, err := p.path()
		if err != nil {
			return nil, err
		}
		if p.File.Bytes != nil {
			files[name] = *p.File.Bytes
			continue
		}
		if files[name], err = d.fetch(ctx, p.File.URI, budget); err != nil {
			return nil, fmt.Errorf("cannot fetch %q: %w", name, err)
		}
		budget -= int64(len(files[name]))
	}
	return files, nil
}

var errNotHTTPS = errors.New("a file's uri must be https")

// fetch downloads a file part. Its errors leave out the URI, which may be signed.
func (d dataMethods) fetch(ctx context.Context, uri string, limit int64) ([]byte, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, uri, nil)
	if err != nil || req.URL.Scheme != "https" {
		return nil, errNotHTTPS
	}
	client := *d.fetcher
	client.CheckRedirect = func(next *http.Request, via []*http.Request) error {
		if next.URL.Scheme != "https" {
			return errNotHTTPS
		}
		if len(via) >= 10 {
			return errors.New("too many redirects")
		}
		return nil
	}
	reply, err := client.Do(req)
	if err != nil {
		return nil, withoutURL(err)
	}
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("its server answered %s", reply.Status)
	}
	data, err := io.ReadAll(io.LimitReader(reply.Body, limit+1))
	if int64(len(data)) > limit {
		return nil, fmt.Errorf("one call fetches at most %d GiB", maxFileBytes>>30)
	}
	return data, err
}

func withoutURL(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}
