// Package skill holds the skill file that teaches a coding agent to use rea's MCP server.
package skill

import _ "embed"

// Text is SKILL.md.
//
//go:embed SKILL.md
var Text string
