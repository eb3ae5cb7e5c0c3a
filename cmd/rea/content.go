package main

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"rea/export/check"
)

// contentVerb is for a bundle's module and a Harbor task's tests, not for people.
func contentVerb() *cli.Command {
	return &cli.Command{
		Name:        "content",
		Hidden:      true,
		Usage:       "answer a verifier's request on stdin, from the seed and the plain saves in a folder",
		ArgsUsage:   "DIR",
		Description: "Example:\n  rea content bundle/envs/writer <request.json",
		Action:      runContent,
	}
}

func runContent(c *cli.Context) error {
	args, err := arguments(c)
	if err != nil {
		return err
	}
	request, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	computer := check.Computer{Seed: os.DirFS(filepath.Join(args[0], "seed")), Plain: os.DirFS(filepath.Join(args[0], check.PlainFolder))}
	answer, err := computer.Answer(c.Context, request)
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(answer)
}
