package main

import (
	"github.com/urfave/cli/v2"

	"rea/export"
	"rea/internal/fault"
	"rea/redact"
)

// selectionFlags choose what is taken from a capture. Each verb that reads a task from one has them.
func selectionFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "seed-checkpoint", Usage: "the `CHECKPOINT` where tasks start", DefaultText: "seed, or the first"},
		&cli.StringFlag{Name: "end-checkpoint", Usage: "the `CHECKPOINT` where tasks end", DefaultText: "end, or the last"},
		&cli.StringSliceFlag{Name: "state-path", Usage: "also own this `PATH` of the captured home"},
		&cli.StringSliceFlag{Name: "dconf-group", Usage: "also own this dconf `FOLDER`, such as /org/example/editor/"},
		&cli.StringSliceFlag{Name: "omit-path", Usage: "leave this `PATH` out of the seed and the witness"},
		&cli.StringFlag{Name: "withhold-from", Usage: "withhold the files that changed after this `CHECKPOINT`"},
		&cli.StringFlag{Name: "withhold-to", Usage: "and up to this `CHECKPOINT`"},
		&cli.StringSliceFlag{Name: "withhold-path", Usage: "withhold this `PATH`; it arrives at boot in an environment variable"},
		&cli.StringSliceFlag{Name: "redact", Usage: "respell a value everywhere: `OLD=NEW`"},
		viewPolicyFlag(),
	}
}

func allowUnreadFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "allow-unread", Usage: "share this `PATH` although it cannot be opened, or keeps a private spelling"}
}

// selection reads selectionFlags.
func selection(c *cli.Context) (export.Selection, error) {
	s := export.Selection{
		Exporter:       redact.Local(),
		SeedCheckpoint: c.String("seed-checkpoint"),
		EndCheckpoint:  c.String("end-checkpoint"),
		StatePaths:     c.StringSlice("state-path"),
		DconfGroups:    c.StringSlice("dconf-group"),
		OmitPaths:      c.StringSlice("omit-path"),
		WithholdFrom:   c.String("withhold-from"),
		WithholdTo:     c.String("withhold-to"),
		WithholdPaths:  c.StringSlice("withhold-path"),
	}
	for _, text := range c.StringSlice("redact") {
		pair, err := redact.ParsePair(text)
		if err != nil {
			return s, fault.Invalid("--redact: %w", err).At("--redact")
		}
		s.Redact = append(s.Redact, pair)
	}
	var err error
	if c.IsSet("view-policy") { // A bundle with no policy of its own follows the defaults.
		s.ViewPolicy, err = viewPolicy(c)
	}
	return s, err
}
