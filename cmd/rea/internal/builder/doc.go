// Package builder is the MCP server with which a coding agent builds environments.
//
// tools.go lists the tools. Each has an input struct, from which its schema
// comes, and a method that makes one call into capture, export or computer.
package builder
