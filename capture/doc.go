// Package capture launches a desktop application and records what it does: its
// processes, windows and input, and the files of the home at each checkpoint.
//
// It records facts and decides nothing. What it writes is read with package
// evidence, and is whole after every checkpoint, however the session ends.
//
//	session, err := capture.Start(ctx, capture.Options{DesktopEntry: "abiword", Output: "cap"})
//	...
//	session.Checkpoint(ctx, "seed")
//	session.Checkpoint(ctx, "end")
//	record, err := session.Stop()
package capture
