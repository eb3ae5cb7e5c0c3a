package computer

// Busy reports whether the application is at work, as against waiting for input.
func (c *Computer) Busy() bool { return c.box.Busy() }
