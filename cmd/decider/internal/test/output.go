package test

import "github.com/retry-decider/decider/cmd/decider/internal/textout"

func (r *results) write(p *textout.Printer, verbose bool) {
	for _, c := range r.Cases {
		if !c.Passed {
			c.writeFailed(p)
		} else if verbose {
			p.Linef(textout.Good, "%s:%d: ok %s", c.File, c.Line, c.ID)
		}
	}
	p.Gap()
	total := textout.Count(len(r.Cases), "case")
	if r.Failed > 0 {
		p.Linef(textout.Bad, "FAIL: %s of %s failed", textout.Number(r.Failed), total)
	} else {
		p.Linef(textout.Good, "ok: %s passed", total)
	}
}

func (c *caseResult) writeFailed(p *textout.Printer) {
	p.Linef(textout.Bad, "%s:%d: FAIL %s", c.File, c.Line, c.ID)
	for _, difference := range c.Differences {
		p.Linef(textout.Normal, "  %s", difference)
	}
	if c.Error != "" {
		p.Linef(textout.Normal, "  the request is refused: %s", c.Error)
	} else {
		p.Linef(textout.Faint, "  decided by %s", c.summary)
	}
}
