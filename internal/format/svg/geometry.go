package svg

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"rea/internal/content"
	"rea/internal/format/reading"
)

const pixelsPerCM = 96 / 2.54

// A matrix is an affine transformation, in the order in which SVG writes one.
type matrix [6]float64

var identity = matrix{1, 0, 0, 1, 0, 0}

func translation(x, y float64) matrix { return matrix{1, 0, 0, 1, x, y} }

// then returns the transformation that applies m, and then n.
func (m matrix) then(n matrix) matrix {
	x, y := n.apply(m[4], m[5])
	return matrix{m[0]*n[0] + m[1]*n[2], m[0]*n[1] + m[1]*n[3], m[2]*n[0] + m[3]*n[2], m[2]*n[1] + m[3]*n[3], x, y}
}

func (m matrix) apply(x, y float64) (float64, float64) {
	return x*m[0] + y*m[2] + m[4], x*m[1] + y*m[3] + m[5]
}

// scale is how much the transformation enlarges a stroke or a letter.
func (m matrix) scale() float64 { return math.Sqrt(math.Abs(m[0]*m[3] - m[1]*m[2])) }

var (
	number         = regexp.MustCompile(`[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?`)
	transformation = regexp.MustCompile(`(\w+)\s*\(([^)]*)\)`)
	pixelsPerUnit  = map[string]float64{"": 1, "px": 1, "pt": 96.0 / 72, "pc": 16, "in": 96, "cm": pixelsPerCM, "mm": pixelsPerCM / 10, "em": 16}
)

func numbers(text string) (values []float64) {
	for _, spelled := range number.FindAllString(text, -1) {
		value, _ := strconv.ParseFloat(spelled, 64) // One that is out of range is infinite.
		values = append(values, value)
	}
	return values
}

// length reads the first length of a text in pixels. A percentage reads as 0.
func length(text string) float64 {
	first, _, _ := strings.Cut(strings.TrimSpace(strings.ReplaceAll(text, ",", " ")), " ")
	spelled := number.FindString(first)
	value, _ := strconv.ParseFloat(spelled, 64)
	return value * pixelsPerUnit[strings.TrimPrefix(first, spelled)]
}

func parseTransform(text string) matrix {
	all := identity
	for _, match := range transformation.FindAllStringSubmatch(text, -1) {
		given, step := numbers(match[2]), identity
		var n matrix
		copy(n[:], given)
		angle := n[0] * math.Pi / 180
		switch match[1] {
		case "matrix":
			step = n
		case "translate":
			step = translation(n[0], n[1])
		case "scale":
			step = matrix{n[0], 0, 0, cmp.Or(n[1], n[0])}
		case "rotate":
			sin, cos := math.Sincos(angle)
			step = translation(-n[1], -n[2]).then(matrix{cos, sin, -sin, cos, n[1], n[2]})
		case "skewX":
			step[2] = math.Tan(angle)
		case "skewY":
			step[1] = math.Tan(angle)
		}
		all = step.then(all)
	}
	return all
}

type point struct{ x, y float64 }

// addGeometry adds the box around a shape as it is placed on the page, and what the box does not tell of its form.
func addGeometry(node *content.Node, m matrix) {
	at := func(name string) float64 { return length(node.Element.Attr(name)) }
	var points []point
	switch node.Name {
	case "circle", "ellipse":
		rx, ry := cmp.Or(at("r"), at("rx")), cmp.Or(at("r"), at("ry"))
		x, y := m.apply(at("cx"), at("cy"))
		across, down := math.Hypot(rx*m[0], ry*m[2]), math.Hypot(rx*m[1], ry*m[3])
		addBox(node, []point{{x - across, y - down}, {x + across, y + down}})
		// An editor turns one into the other as it is resized.
		if node.Name = "circle"; math.Abs(across-down) > across/100 || math.Abs(rx-ry) > rx/100 && m[1] != 0 {
			node.Name = "ellipse"
			addRotation(node, m, 90)
		}
		return
	case "line":
		points = []point{{at("x1"), at("y1")}, {at("x2"), at("y2")}}
	case "polyline", "polygon":
		points = pathPoints("M" + node.Element.Attr("points"))
	case "path":
		points = pathPoints(node.Element.Attr("d"))
	default:
		x, y, width, height := at("x"), at("y"), at("width"), at("height")
		addBox(node, placed([]point{{x, y}, {x + width, y}, {x, y + height}, {x + width, y + height}}, m))
		if node.Name == "rect" {
			addRotation(node, m, 90)
		} else {
			addRotation(node, m, 360)
		}
		if radius := max(at("rx"), at("ry")) * m.scale(); radius > 0 {
			addLength(node, "corner", radius, 0)
		}
		return
	}
	points = placed(points, m)
	low, high := addBox(node, points)
	reading.AddFact(node, "outline", outline(points, low, high), content.Chosen)
}

func placed(points []point, m matrix) []point {
	for i, p := range points {
		points[i].x, points[i].y = m.apply(p.x, p.y)
	}
	return points
}

func addBox(node *content.Node, points []point) (low, high point) {
	for i, p := range points {
		if i == 0 {
			low, high = p, p
		}
		low, high = point{min(low.x, p.x), min(low.y, p.y)}, point{max(high.x, p.x), max(high.y, p.y)}
	}
	addLength(node, "x", low.x, content.Position|content.Chosen)
	addLength(node, "y", low.y, content.Position|content.Chosen)
	addLength(node, "width", high.x-low.x, content.Chosen)
	addLength(node, "height", high.y-low.y, content.Chosen)
	return low, high
}

// outline lists points in hundredths of their box, so that moving or resizing a shape leaves it alone.
func outline(points []point, low, high point) string {
	const longest = 120
	// Few points lie near so odd a boundary, so that the same point always rounds in the same way.
	hundredths := func(v, from, to float64) float64 { return math.Floor((v-from)/max(to-from, 0.01)*100 + 0.477) }
	var spelled []string
	for _, p := range points {
		spelled = append(spelled, fmt.Sprint(hundredths(p.x, low.x, high.x), ",", hundredths(p.y, low.y, high.y)))
	}
	text := strings.Join(spelled, " ")
	if len(text) > longest {
		return fmt.Sprintf("%d points, %s", len(points), content.BytesDigest([]byte(text)))
	}
	return text
}
