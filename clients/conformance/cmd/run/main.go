// Command run holds one client's adapter to the conformance scenarios.
package main

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/retry-decider/decider/clients/conformance"
)

func main() {
	var run, skip regexp.Regexp
	decider := flag.String("decider", "bin/decider", "the decider binary")
	flag.TextVar(&run, "run", regexp.MustCompile(""), "run only the scenarios whose names match this `regexp`")
	flag.TextVar(&skip, "skip", regexp.MustCompile("^$"), "skip the scenarios whose names match this `regexp`")
	without := flag.String("without", "",
		"the `features` that the adapter lacks, with commas between them: "+strings.Join(conformance.Features, ", "))
	with := flag.String("with", "",
		"the `extras` that the adapter takes, with commas between them: "+strings.Join(conformance.Extras, ", "))
	flag.Parse()
	if flag.NArg() == 0 {
		fmt.Fprintln(os.Stderr, "usage: run [flags] -- ADAPTER [ARG...]")
		flag.PrintDefaults()
		os.Exit(2)
	}
	suite := conformance.Suite{
		Decider: *decider,
		Adapter: flag.Args(),
		Without: splitList(*without),
		With:    splitList(*with),
		Include: func(name string) bool { return run.MatchString(name) && !skip.MatchString(name) },
	}
	if err := suite.Run(os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func splitList(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' })
}
