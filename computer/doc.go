// Package computer runs a bundle without Docker.
//
// [Boot] starts the bundle's application on its seed, in a sandbox with a screen of its own, and
// [Computer.Serve] puts it on agentenv's wire. [Dial] reaches a computer that is already running,
// ours or agentenv's. Either gives its owned files, and [Settle] waits until they can be graded.
package computer
