package x11

import "time"

// Freezes waits until the server has left a request unanswered for limit, or the connection has ended,
// and reports the former. A server answers nobody while a client that has grabbed it hangs.
//
// It counts its own looks, not the clock, so that time in which this process was stopped is not held against the server.
func (c *Conn) Freezes(limit time.Duration) bool {
	const looks = 6
	answered := make(chan error, 1)
	for silent := 0; silent < looks; {
		if silent == 0 {
			go func() { answered <- c.Sync() }()
		}
		select {
		case <-time.After(limit / looks):
		case <-c.closed:
			return false
		}
		select {
		case <-answered:
			silent = 0
		default:
			silent++
		}
	}
	return true
}
