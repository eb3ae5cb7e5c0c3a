package main

import (
	"github.com/urfave/cli/v2"

	"rea/capture"
	"rea/export/bundle"
	"rea/internal/fault"
)

// fromBundle makes a capture start where a bundle's tasks do.
func fromBundle(c *cli.Context, opts capture.Options) (capture.Options, error) {
	for _, flag := range []string{"desktop-entry", "executable", "argument", "home", "prepare"} {
		if c.IsSet(flag) {
			return opts, fault.Invalid("--from and --%s cannot go together", flag).At("--" + flag).
				WithHint("the bundle gives the application, its arguments and its files")
		}
	}
	b, err := bundle.Open(c.String("from"))
	if err != nil {
		return opts, err
	}
	opts.Private, opts.Seeded, opts.Home = true, true, b.Seed
	if opts.Layout, err = b.SeedEntries(); err != nil {
		return opts, err
	}
	opts.Argv, opts.DesktopEntry = b.Manifest.LocalLaunch().Argv, b.Manifest.Application.DesktopEntry
	return opts, nil
}
