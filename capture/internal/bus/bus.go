// Package bus listens on a session bus for the names that an application takes and for writes to dconf.
package bus

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"
)

const (
	daemon      = "org.freedesktop.DBus"
	dconfWriter = "ca.desrt.dconf.Writer"
	callTimeout = 2 * time.Second
)

// Listener is told what happens on the bus, from one goroutine.
type Listener struct {
	// Named reports a well-known name and the process that took it.
	Named func(name string, pid int)
	// Dconf reports a key, or a folder of keys, that was written.
	Dconf func(key string)
	// Lost reports that the bus went away.
	Lost func()
}

// Listen takes over conn, and reports to l until stop is called.
func Listen(conn *dbus.Conn, l Listener) (stop func(), err error) {
	ctx, cancel := context.WithCancel(context.Background())
	signals := make(chan *dbus.Signal, 256)
	conn.Signal(signals)
	if err := subscribe(ctx, conn); err != nil {
		cancel()
		_ = conn.Close()
		return nil, err
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		for signal := range signals {
			l.handle(ctx, conn, signal)
		}
		if ctx.Err() == nil {
			l.Lost()
		}
	}()
	return func() {
		cancel()
		_ = conn.Close()
		<-done
	}, nil
}

func subscribe(ctx context.Context, conn *dbus.Conn) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	if err := conn.AddMatchSignalContext(ctx, dbus.WithMatchSender(daemon), dbus.WithMatchMember("NameOwnerChanged")); err != nil {
		return err
	}
	return conn.AddMatchSignalContext(ctx, dbus.WithMatchInterface(dconfWriter), dbus.WithMatchMember("Notify"))
}

func (l Listener) handle(ctx context.Context, conn *dbus.Conn, signal *dbus.Signal) {
	switch signal.Name {
	case daemon + ".NameOwnerChanged":
		var name, from, to string
		if dbus.Store(signal.Body, &name, &from, &to) != nil || to == "" || strings.HasPrefix(name, ":") {
			return
		}
		ctx, cancel := context.WithTimeout(ctx, callTimeout)
		defer cancel()
		var pid uint32
		if conn.BusObject().CallWithContext(ctx, daemon+".GetConnectionUnixProcessID", 0, to).Store(&pid) == nil {
			l.Named(name, int(pid))
		}
	case dconfWriter + ".Notify":
		var prefix, tag string
		var keys []string
		if dbus.Store(signal.Body, &prefix, &keys, &tag) == nil {
			for _, key := range keys {
				l.Dconf(prefix + key)
			}
		}
	}
}

// Services returns the ids of the processes that hold a well-known name, as the bus knows them.
func Services(ctx context.Context, conn *dbus.Conn) (pids []string) {
	const daemon = "org.freedesktop.DBus"
	var names []string
	_ = conn.BusObject().CallWithContext(ctx, daemon+".ListNames", 0).Store(&names) // A bus that does not answer has none.
	for _, name := range names {
		var pid uint32
		if name == daemon || strings.HasPrefix(name, ":") {
			continue
		}
		if conn.BusObject().CallWithContext(ctx, daemon+".GetConnectionUnixProcessID", 0, name).Store(&pid) == nil && pid > 1 {
			pids = append(pids, strconv.Itoa(int(pid)))
		}
	}
	return pids
}
