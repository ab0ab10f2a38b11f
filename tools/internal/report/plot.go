package report

import (
	"fmt"
	"strings"
)

// The drawing area of the plot, in the units of the template's SVG.
const plotWidth, plotHeight = 640, 180

// plot is coverage against steps, as a staircase.
type plot struct {
	Points         string
	Steps, Covered uint64
	Width, Height  int
}

func newPlot(progress []Progress) *plot {
	p := &plot{Width: plotWidth, Height: plotHeight}
	for _, point := range progress {
		p.Steps, p.Covered = max(p.Steps, point.Steps), max(p.Covered, point.Covered)
	}
	if p.Steps == 0 || p.Covered == 0 {
		return nil
	}
	var points strings.Builder
	level := float64(plotHeight)
	fmt.Fprintf(&points, "0,%d", plotHeight)
	for _, point := range progress {
		x := plotWidth * float64(point.Steps) / float64(p.Steps)
		y := plotHeight * (1 - float64(point.Covered)/float64(p.Covered))
		fmt.Fprintf(&points, " %.1f,%.1f %.1f,%.1f", x, level, x, y)
		level = y
	}
	p.Points = points.String()
	return p
}
