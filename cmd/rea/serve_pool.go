package main

import (
	"errors"
	"fmt"
	"io"
	"net"

	"github.com/urfave/cli/v2"

	"rea/computer"
	"rea/computer/pool"
	"rea/internal/fault"
)

// maxPool is far more computers than one machine can run, and stops a slip of the finger.
const maxPool = 1024

func poolFlag() cli.Flag {
	return &cli.IntFlag{Name: "pool", Usage: "keep `N` computers warm, and serve episodes of every task", DefaultText: "one computer, on agentenv's wire"}
}

func waitFlag() cli.Flag {
	return &cli.DurationFlag{Name: "wait", Value: pool.DefaultWait, Usage: "with --pool: the `TIME` that a request waits for a free computer"}
}

func expireFlag() cli.Flag {
	return &cli.DurationFlag{Name: "expire", Value: pool.DefaultExpiry, Usage: "with --pool: end an episode after this `TIME` without a request"}
}

// refusePoolOptions is for a serve without --pool.
func refusePoolOptions(c *cli.Context) error {
	if c.NArg() > 1 || c.IsSet("wait") || c.IsSet("expire") {
		return fault.Invalid("several bundles, --wait and --expire go with --pool").At("--pool").WithHint("add --pool 2, to keep two computers warm")
	}
	return nil
}

func poolSize(c *cli.Context, flag string) (int, error) {
	if size := c.Int(flag); size >= 1 && size <= maxPool {
		return size, nil
	}
	return 0, fault.Invalid("--%s takes from 1 to %d computers", flag, maxPool).At("--" + flag)
}

type poolResult struct {
	URL       string `json:"url"`
	Computers int    `json:"pool"`
	Tasks     int    `json:"tasks"`
	Token     bool   `json:"token_required"`
	// MadeToken is given only if the user set none.
	MadeToken string `json:"token,omitempty"`
}

func runPool(c *cli.Context) error {
	size, err := poolSize(c, "pool")
	if err != nil {
		return err
	}
	server := &pool.Server{Wait: c.Duration("wait"), Expiry: c.Duration("expire")}
	if server.Wait < 0 || server.Expiry <= 0 {
		return fault.Invalid("--wait cannot be negative, and --expire must be above zero").At("--expire")
	}
	dirs, err := arguments(c)
	if err != nil {
		return err
	}
	bundles, err := openBundles(dirs)
	if err != nil {
		return err
	}
	if server.Tasks, err = pool.NewCatalogue(bundles); err != nil {
		return err
	}
	control, screens, hosts, err := listeners(c)
	if err != nil {
		return err
	}
	defer control.Close()
	defer screens.Close()

	progress := newProgress(c, "serve")
	defer progress.done()
	options, err := bootOptions(c, progress.warn)
	if err != nil {
		return err
	}
	progress.step("booting the pool")
	if server.Pool, err = pool.Start(c.Context, bundles, size, options); err != nil {
		return err
	}
	progress.done()
	token, made := computer.ControlToken(control)
	server.Token, server.Hosts = token, hosts
	at := poolResult{URL: reachedAt(control), Computers: size, Tasks: server.Tasks.Len(), Token: token != ""}
	if made {
		at.MadeToken = token
	}
	err = emit(c, at, func(w io.Writer) {
		fmt.Fprintf(w, "Serving episodes at %s\n  computers  %d\n  tasks      %d\n", at.URL, at.Computers, at.Tasks)
		if made {
			fmt.Fprintf(w, "Requests need a token: export AGENTENV_CONTROL_TOKEN=%s\n", token)
		}
	})
	if err == nil {
		err = server.Serve(c.Context, control, screens)
	}
	return errors.Join(err, server.Pool.Close())
}

// reachedAt is the URL of a listener for a client on this machine.
func reachedAt(listener net.Listener) string {
	host, port, _ := net.SplitHostPort(listener.Addr().String()) // It is a TCP address.
	if net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	return "http://" + net.JoinHostPort(host, port)
}
