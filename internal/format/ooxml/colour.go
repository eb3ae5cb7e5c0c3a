package ooxml

import (
	"encoding/hex"
	"fmt"
	"math"
	"slices"
)

// An rgb is a colour whose parts run from 0 to 1.
type rgb [3]float64

// gamma leads from the stored parts of a colour to the light that they stand for.
const gamma = 2.3

func parseRGB(text string) (c rgb, ok bool) {
	parts, err := hex.DecodeString(text)
	if err != nil || len(parts) != len(c) {
		return c, false
	}
	return rgb{float64(parts[0]) / 255, float64(parts[1]) / 255, float64(parts[2]) / 255}, true
}

func (c rgb) String() string {
	c = c.each(func(part float64) float64 { return math.Round(255 * min(1, max(0, part))) })
	return fmt.Sprintf("%02x%02x%02x", int(c[0]), int(c[1]), int(c[2]))
}

func (c rgb) each(change func(float64) float64) rgb {
	return rgb{change(c[0]), change(c[1]), change(c[2])}
}

func (c rgb) power(exponent float64) rgb {
	return c.each(func(part float64) float64 { return math.Pow(max(0, part), exponent) })
}

// changed applies one of DrawingML's changes of colour.
func (c rgb) changed(change string, by float64) rgb {
	switch change {
	case "lumMod":
		return c.lit(by, 0, 1)
	case "lumOff":
		return c.lit(1, by, 1)
	case "satMod":
		return c.lit(1, 0, by)
	case "shade":
		return c.power(gamma).each(func(part float64) float64 { return part * by }).power(1 / gamma)
	case "tint":
		return c.power(gamma).each(func(part float64) float64 { return 1 - (1-part)*by }).power(1 / gamma)
	}
	return c
}

// lit scales and offsets a colour's lightness, and scales its saturation. Its hue stays.
func (c rgb) lit(scale, offset, saturate float64) rgb {
	high, low := slices.Max(c[:]), slices.Min(c[:])
	old := (high + low) / 2
	light := min(1, max(0, old*scale+offset))
	room := func(light float64) float64 { return 1 - math.Abs(2*light-1) }
	if high == low || room(old) <= 0 {
		return rgb{light, light, light}
	}
	chroma := min(1, (high-low)/room(old)*saturate) * room(light)
	return c.each(func(part float64) float64 { return light + (part-old)/(high-low)*chroma })
}
