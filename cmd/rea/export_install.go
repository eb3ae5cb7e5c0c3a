package main

import (
	"path/filepath"

	"github.com/urfave/cli/v2"

	"rea/export"
	"rea/export/harbor"
	"rea/internal/fault"
	"rea/internal/host/program"
)

// installFlags say how a computer gets the application, and which kind of computer it is.
func installFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "target", Value: "agentenv", Usage: "write for this `FRAMEWORK`: agentenv or harbor"},
		&cli.StringFlag{Name: "image", Usage: "have Harbor tasks name this prebuilt `IMAGE`, for runners that build no Dockerfile"},
		&cli.StringFlag{Name: "base", Usage: "build Harbor tasks on this `IMAGE`", DefaultText: "the captured release's"},
		&cli.StringSliceFlag{Name: "program", Usage: "add the rea in this `FILE`, built for another architecture", TakesFile: true},
		&cli.StringFlag{Name: "package-url", Usage: "download the application's .deb, AppImage or tarball from this `URL`"},
		&cli.StringFlag{Name: "package-file", Usage: "pin that download to your copy of it, this `FILE`"},
		&cli.StringFlag{Name: "download-install", Usage: "install as this JSON `FILE` says"},
		&cli.BoolFlag{Name: "pin", Usage: "install the captured version, where the computer's release has it", DisableDefaultText: true},
	}
}

func readInstallFlags(c *cli.Context, options *export.Options) (err error) {
	source := &options.Source
	if file := c.String("download-install"); file != "" {
		if *source, err = parseFile(file, export.ParseSource); err != nil {
			return err
		}
		if source.KeyFile != "" && !filepath.IsAbs(source.KeyFile) {
			source.KeyFile = filepath.Join(filepath.Dir(file), source.KeyFile)
		}
	}
	if c.IsSet("package-url") {
		source.URL = c.String("package-url")
	}
	source.File, options.Pin = c.String("package-file"), c.Bool("pin")
	for _, file := range c.StringSlice("program") {
		rea, err := program.Read(file)
		if err != nil {
			return fault.Of(err).At("--program")
		}
		options.Programs = append(options.Programs, rea)
	}

	switch target := c.String("target"); {
	case target == "harbor":
		options.NoScreenshots = true // A Harbor task has no place for them.
		options.Target, err = harbor.New(harbor.Options{Base: c.String("base"), Image: c.String("image")})
		return err
	case target != "agentenv":
		return fault.Invalid("unknown target %q", target).At("--target").WithHint("the targets are agentenv and harbor")
	case c.IsSet("image"):
		return fault.Invalid("--image needs --target harbor").At("--image")
	case c.IsSet("base"):
		return fault.Invalid("--base needs --target harbor: agentenv builds on its own image").At("--base")
	}
	return nil
}
