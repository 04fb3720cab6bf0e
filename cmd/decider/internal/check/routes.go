package check

import (
	"cmp"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/retry-decider/decider/clients/proxy/routesfile"
	"github.com/retry-decider/decider/cmd/decider/internal/cli"
	"github.com/retry-decider/decider/cmd/decider/internal/textout"
	"github.com/retry-decider/decider/internal/smallfile"
	"github.com/retry-decider/decider/internal/yamldoc"
)

type routesResult struct {
	File     string             `json:"file"`
	OK       bool               `json:"ok"`
	Errors   yamldoc.Problems   `json:"errors"`
	Warnings yamldoc.Problems   `json:"warnings"`
	Routes   []routesfile.Entry `json:"routes"`
}

// readIfRoutes returns the contents of path if it is a routes file. It leaves a pipe
// unread, since that can be read only once.
func readIfRoutes(path string) (data []byte, isRoutes bool) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil, false
	}
	data, err = smallfile.Read(path, yamldoc.MaxBytes)
	return data, err == nil && routesfile.Is(data)
}

func checkRoutes(cmd *cobra.Command, out *cli.Output, name string, data []byte, strict bool) error {
	result := routesResult{File: name, Errors: yamldoc.Problems{}, Routes: []routesfile.Entry{}}
	result.Warnings = yamldoc.Problems{}
	file, err := routesfile.Parse(name, data)
	if err == nil {
		result.Routes = file.Entries
		result.Warnings = append(result.Warnings, file.Warnings()...)
		// A missing key stops the proxy, but is only a warning here: CI may check a file without its keys.
		_, err := file.Routes(os.Getenv)
		missingKeys, _ := errors.AsType[yamldoc.Problems](err)
		result.Warnings = append(result.Warnings, missingKeys...)
	} else if !out.JSON || !errors.As(err, &result.Errors) {
		return err
	}
	result.OK = len(result.Errors) == 0 && (!strict || len(result.Warnings) == 0)
	return out.Show(cmd, result, result.write, !result.OK)
}

func (r routesResult) write(p *textout.Printer) {
	table := textout.NewTable("Route", "URL", "Key", "Model", ">Context")
	for _, route := range r.Routes {
		context := ""
		if route.ContextTokens > 0 {
			context = textout.Number(int64(route.ContextTokens))
		}
		key := "none"
		switch {
		case route.KeyEnv != "":
			key = "$" + route.KeyEnv
		case route.CallersKey:
			key = "the caller's"
		}
		table.Add(textout.Normal, route.Name, route.URL, key, cmp.Or(route.Model, "the caller's"), context)
	}
	p.Table(table)
	p.Gap()
	for _, w := range r.Warnings {
		p.Linef(textout.Warning, "%s:%d:%d: warning: %s", w.File, w.Line, w.Column, w.Message)
	}
	if len(r.Warnings) == 0 {
		p.Linef(textout.Good, "%s: ok, %s", r.File, textout.Count(len(r.Routes), "route"))
	} else {
		p.Linef(textout.Strong, "%s: loads with %s", r.File, textout.Count(len(r.Warnings), "warning"))
	}
}
