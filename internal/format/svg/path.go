package svg

import (
	"regexp"
	"strconv"
	"strings"
)

var (
	pathCommand = regexp.MustCompile(`([MmLlHhVvCcSsQqTtAaZz])([^MmLlHhVvCcSsQqTtAaZz]*)`)
	// arcStart is an arc's radii, its angle and its two flags, which need no space between them.
	arcStart = regexp.MustCompile(`^[\s,]*` + strings.Repeat(number.String()+`[\s,]*`, 3) + `[01][\s,]*[01]`)
)

// A pen follows a path's commands, and notes the ends and the control points of its segments.
type pen struct {
	points []point
	// control is the last control point, which a smooth curve mirrors.
	at, start, control point
}

// pathPoints lists a path's points alike, whether its commands are relative or absolute, short or long.
func pathPoints(data string) []point {
	var p pen
	for _, match := range pathCommand.FindAllStringSubmatch(data, -1) {
		command, relative, rest := match[1][0]&^0x20, match[1][0] >= 'a', match[2]
		if command == 'Z' {
			p.close()
		}
		for ok := command != 'Z'; ok; {
			if rest, ok = p.segment(command, relative, rest); command == 'M' {
				p.start, command = p.at, 'L'
			}
		}
	}
	return p.points
}

// close drops a last point that only repeats the first, since closing a path draws that line anyway.
func (p *pen) close() {
	const near = 1e-3
	if last := len(p.points) - 1; last > 0 && max(p.at.x-p.start.x, p.start.x-p.at.x, p.at.y-p.start.y, p.start.y-p.at.y) < near {
		p.points = p.points[:last]
	}
	p.at, p.control = p.start, p.start
}

// segment reads the numbers of one segment, and returns the text after them.
func (p *pen) segment(command byte, relative bool, text string) (rest string, ok bool) {
	if command == 'A' {
		text = text[len(arcStart.FindString(text)):]
	}
	n := make([]float64, map[byte]int{'M': 2, 'L': 2, 'T': 2, 'A': 2, 'H': 1, 'V': 1, 'S': 4, 'Q': 4, 'C': 6}[command])
	for i := range n {
		found := number.FindStringIndex(text)
		if found == nil {
			return "", false
		}
		n[i], _ = strconv.ParseFloat(text[found[0]:found[1]], 64) // One that is out of range is infinite.
		text = text[found[1]:]
	}
	var origin point
	if relative {
		origin = p.at
	}
	switch command {
	case 'H':
		n = []float64{n[0], p.at.y - origin.y}
	case 'V':
		n = []float64{p.at.x - origin.x, n[0]}
	case 'S', 'T':
		p.points = append(p.points, point{2*p.at.x - p.control.x, 2*p.at.y - p.control.y})
	}
	for ; len(n) > 0; n = n[2:] {
		p.points = append(p.points, point{origin.x + n[0], origin.y + n[1]})
	}
	last := len(p.points) - 1
	if p.at, p.control = p.points[last], p.points[last]; strings.IndexByte("CSQT", command) >= 0 {
		p.control = p.points[last-1]
	}
	return text, true
}
