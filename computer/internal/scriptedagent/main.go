// Command scriptedagent stands in for an agent in tests and examples of `rea measure`. It has no
// model: it plays a fixed script over MCP, so its runs say nothing about how hard a task is.
//
//	scriptedagent PART...
//
// Run N plays the Nth part, and starts over after the last. A part is a file of actions, such as a
// bundle's witness/TASK/input.txt, or one of the words idle, crash and hang.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strconv"
	"time"

	"rea/computer/internal/tools"
	"rea/internal/desktop/action"
	"rea/internal/desktop/screen"
)

func main() {
	log.SetFlags(0)
	parts := os.Args[1:]
	run, err := strconv.Atoi(os.Getenv("REA_RUN"))
	if len(parts) == 0 || err != nil || run < 1 {
		log.Fatal("usage: rea measure BUNDLE --scripted --agent-command 'scriptedagent SCRIPT|idle|crash|hang ...'")
	}
	if err := play(context.Background(), parts[(run-1)%len(parts)]); err != nil {
		log.Fatal(err)
	}
}

func play(ctx context.Context, part string) error {
	if part == "crash" {
		return errors.New("crashing before the start, as scripted")
	}
	client, err := tools.Connect(ctx, os.Getenv("REA_MCP_URL"))
	if err != nil {
		return err
	}
	defer client.Close()
	fmt.Printf("asked to: %s\n", os.Getenv("REA_PROMPT"))
	switch part {
	case "idle":
		return nil
	case "hang":
		time.Sleep(24 * time.Hour)
	}
	script, err := os.ReadFile(part)
	if err != nil {
		return err
	}
	actions, err := action.Parse(script)
	if err != nil {
		return err
	}
	if err := screen.Replay(ctx, client, actions, screen.ReplayOptions{}); err != nil {
		return err
	}
	fmt.Printf("{\"turns\": %d}\n", len(actions))
	return nil
}
