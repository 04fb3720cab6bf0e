package simulate

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"strings"
)

// The picture's measures, in pixels. A panel is one scenario under one policy.
const (
	headerHeight            = 64
	panelWidth, panelHeight = 330, 190
	plotWidth, plotHeight   = 270, 110
	maxBars                 = 90
)

//go:embed load.svg.tmpl
var svgText string

type picture struct {
	Width, Height         int
	PlotWidth, PlotHeight int
	Clients               string
	Panels                []panel
}

type panel struct {
	X, Y           int
	Title, Figures string
	Served, All    string // outlines, as path data
	PerSecond      float64
	Seconds        int
}

// WriteSVG draws the load on the provider over the first run: a row for each
// scenario, with the policies side by side on the same axes.
func (c *Comparison) WriteSVG(w io.Writer) error {
	p := picture{
		Width: max(2, len(c.Candidates))*panelWidth + 16, Height: headerHeight + len(c.Scenarios)*panelHeight,
		PlotWidth: plotWidth, PlotHeight: plotHeight, Clients: c.describeClients(),
	}
	for i := range c.Scenarios {
		p.Panels = append(p.Panels, c.row(i)...)
	}
	return template.Must(template.New("svg").Parse(svgText)).Execute(w, p)
}

func (c *Comparison) row(i int) []panel {
	seconds := 1
	for _, outcome := range c.Outcomes[i] {
		seconds = max(seconds, len(outcome.Load))
	}
	seconds = int(roundUp(float64(seconds)))
	barSeconds := (seconds + maxBars - 1) / maxBars

	top := 0.0
	served, all := make([][]float64, len(c.Candidates)), make([][]float64, len(c.Candidates))
	for j, outcome := range c.Outcomes[i] {
		served[j], all[j] = outcome.Load.rates(barSeconds)
		for _, rate := range all[j] {
			top = max(top, rate)
		}
	}
	top = roundUp(max(top, 1))

	var panels []panel
	barWidth := float64(plotWidth*barSeconds) / float64(seconds)
	for j, outcome := range c.Outcomes[i] {
		f := outcome.figures()
		caption := f.abandoned + " abandoned"
		if outcome.Finished > 0 {
			caption += fmt.Sprintf(" · %s wasted and %s s a task", f.wasted, f.meanSeconds)
		}
		panels = append(panels, panel{
			X: j * panelWidth, Y: headerHeight + i*panelHeight,
			Title: shorten(c.Scenarios[i].Name) + ": " + shorten(c.Candidates[j].Name), Figures: caption,
			Served: outline(served[j], barWidth, top), All: outline(all[j], barWidth, top),
			PerSecond: top, Seconds: seconds,
		})
	}
	return panels
}

// rates returns the requests a second, averaged over each bar.
func (l Load) rates(barSeconds int) (served, all []float64) {
	bars := (len(l) + barSeconds - 1) / barSeconds
	served, all = make([]float64, bars), make([]float64, bars)
	for second, count := range l {
		served[second/barSeconds] += float64(count.Served) / float64(barSeconds)
		all[second/barSeconds] += float64(count.Served+count.Refused) / float64(barSeconds)
	}
	return served, all
}

func outline(rates []float64, barWidth, top float64) string {
	var path strings.Builder
	fmt.Fprintf(&path, "M0 %d", plotHeight)
	for i, rate := range rates {
		fmt.Fprintf(&path, "V%.1fH%.1f", plotHeight*(1-rate/top), min(plotWidth, float64(i+1)*barWidth))
	}
	fmt.Fprintf(&path, "V%dZ", plotHeight)
	return path.String()
}

// roundUp returns the end of an axis: the next number from 1 up with one significant digit.
func roundUp(x float64) float64 {
	unit := math.Pow(10, math.Floor(math.Log10(x)))
	return math.Ceil(x/unit) * unit
}

// shorten cuts a name so that two fit over a panel. It keeps the end, which is where paths differ.
func shorten(name string) string {
	const maxLength = 19
	runes := []rune(name)
	if len(runes) <= maxLength {
		return name
	}
	return "…" + string(runes[len(runes)-maxLength+1:])
}
