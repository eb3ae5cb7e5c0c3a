// Package wire is agentenv's HTTP protocol for a computer, both ends: the card that says where
// things are, and data/get, data/add and data/reset as JSON-RPC. It knows nothing of sandboxes or
// bundles. docs/computer.md describes the protocol as served.
package wire
