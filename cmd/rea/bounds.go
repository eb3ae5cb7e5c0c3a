package main

import (
	"cmp"
	"math"
	"regexp"

	"github.com/dustin/go-humanize"
	"github.com/urfave/cli/v2"

	"rea/computer"
	"rea/internal/fault"
)

func memoryFlag() cli.Flag {
	return &cli.StringFlag{Name: "memory", Value: "4G", Usage: "end the application when its computer takes over `SIZE` of memory, such as 500M"}
}

func diskFlag() cli.Flag {
	return &cli.StringFlag{Name: "disk", Value: "4G", Usage: "end the application when its home takes over `SIZE` of disk"}
}

// bootOptions reads the flags that shape a computer.
func bootOptions(c *cli.Context, warn func(string)) (computer.Options, error) {
	memory, memoryErr := sizeFlag(c, "memory")
	disk, diskErr := sizeFlag(c, "disk")
	return computer.Options{Visible: c.Bool("visible"), Memory: memory, Disk: disk, Warn: warn}, cmp.Or(memoryErr, diskErr)
}

// bareUnit finds a unit of one letter, which counts in powers of 1024, as it does for Docker and systemd.
var bareUnit = regexp.MustCompile(`(?i)[kmgt]$`)

func sizeFlag(c *cli.Context, name string) (int64, error) {
	const least = 1 << 20
	size, err := humanize.ParseBytes(bareUnit.ReplaceAllString(c.String(name), "${0}iB"))
	if err != nil || size < least || size > math.MaxInt64 {
		return 0, fault.Invalid("%q is not a size of at least 1M", c.String(name)).At("--" + name).WithHint("write it as 500M or 4G")
	}
	return int64(size), nil
}
