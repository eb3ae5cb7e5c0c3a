package main

import (
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/urfave/cli/v2"

	"rea/cmd/rea/internal/builder"
	"rea/internal/fault"
	"rea/templates"
)

func mcpVerb() *cli.Command {
	return &cli.Command{
		Name:  "mcp",
		Usage: "let a coding agent build environments, over MCP on stdin and stdout",
		Description: `The agent gives the demonstration in a local computer, and its actions become the witness.

Example:
  claude mcp add rea -- rea mcp
  mkdir -p .claude/skills/rea && rea mcp --skill > .claude/skills/rea/SKILL.md`,
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "skill", Usage: "print the skill file that teaches the workflow, and exit", DisableDefaultText: true},
		},
		Action: runMCP,
	}
}

func runMCP(c *cli.Context) error {
	if _, err := arguments(c); err != nil {
		return err
	}
	if c.Bool("skill") {
		skill, err := templates.Files.ReadFile("skill/SKILL.md")
		if err == nil {
			_, err = fmt.Printf("%s", skill)
		}
		return err
	}
	if isTerminal(os.Stdin) {
		fmt.Fprintln(os.Stderr, "rea: waiting for an MCP client on stdin; `claude mcp add rea -- rea mcp` adds it to Claude Code")
	}
	// A client that dies must end the server by an error, which lets it clean up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	return builder.Serve(c.Context, &mcp.StdioTransport{}, builder.Options{
		Version:     version(),
		ErrorObject: func(failure *fault.Error) any { return newErrorObject(failure) },
	})
}
