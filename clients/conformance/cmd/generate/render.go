package main

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// language says how to write the table in one language. Each string with a verb is a format.
type language struct {
	file      string
	header    string
	name      func(camelCase string) string
	scalar    string // of the name and the value
	texts     string // of the name and the lines
	shapes    string // of the name and the lines
	indent    string
	shape     string // of the conditions
	condition string // of the path, the test and the values
}

const notice = "Code generated from clients/dialects.yaml by `make generate`. DO NOT EDIT.\n"

var languages = []language{
	{
		file:      "go/internal/dialect/table.go",
		header:    "// " + notice + "\npackage dialect\n",
		name:      goName,
		scalar:    "\nconst %s = %s\n",
		texts:     "\nvar %s = []string{\n%s}\n",
		shapes:    "\nvar %s = []Shape{\n%s}\n",
		indent:    "\t",
		shape:     "{%s}",
		condition: "{[]string{%s}, %q, []string{%s}}",
	},
	{
		file: "python/src/retry_decider/_dialects.py",
		header: "# " + notice + `# fmt: off
# ruff: noqa

from typing import Final, Literal, NamedTuple


class Condition(NamedTuple):
    path: list[str]
    test: Literal["oneOf", "present", "filled", "empty", "nonzero"]
    values: list[str]


Shape = list[Condition]
`,
		name:      upperSnakeName,
		scalar:    "\n%s: Final = %s\n",
		texts:     "\n%s: Final[tuple[str, ...]] = (\n%s)\n",
		shapes:    "\n%s: Final[tuple[Shape, ...]] = (\n%s)\n",
		indent:    "    ",
		shape:     "[%s]",
		condition: "Condition([%s], %q, [%s])",
	},
	{
		file: "typescript/src/dialects.ts",
		header: "// " + notice + `
export interface Condition {
  readonly path: readonly string[];
  readonly test: "oneOf" | "present" | "filled" | "empty" | "nonzero";
  readonly values: readonly string[];
}

export type Shape = readonly Condition[];
`,
		name:      upperSnakeName,
		scalar:    "\n// prettier-ignore\nexport const %s = %s;\n",
		texts:     "\n// prettier-ignore\nexport const %s: readonly string[] = [\n%s];\n",
		shapes:    "\n// prettier-ignore\nexport const %s: readonly Shape[] = [\n%s];\n",
		indent:    "  ",
		shape:     "[%s]",
		condition: "{ path: [%s], test: %q, values: [%s] }",
	},
}

func (l language) render(constants []constant) []byte {
	out := []byte(l.header)
	for _, c := range constants {
		name := l.name(c.name)
		switch value := c.value.(type) {
		case float64:
			out = fmt.Appendf(out, l.scalar, name, strconv.FormatFloat(value, 'f', -1, 64))
		case string:
			out = fmt.Appendf(out, l.scalar, name, strconv.Quote(value))
		case []string:
			out = fmt.Appendf(out, l.texts, name, l.lines(each(value, strconv.Quote)))
		case []shape:
			out = fmt.Appendf(out, l.shapes, name, l.lines(each(value, l.renderShape)))
		}
	}
	return out
}

func (l language) renderShape(s shape) string {
	return fmt.Sprintf(l.shape, strings.Join(each(s, l.renderCondition), ", "))
}

func (l language) renderCondition(c condition) string {
	return fmt.Sprintf(l.condition, quoteAll(c.path), c.test, quoteAll(c.values))
}

func (l language) lines(items []string) string {
	return strings.Join(each(items, func(item string) string { return l.indent + item + ",\n" }), "")
}

func quoteAll(texts []string) string {
	return strings.Join(each(texts, strconv.Quote), ", ")
}

func each[T any](items []T, render func(T) string) []string {
	rendered := make([]string, len(items))
	for i, item := range items {
		rendered[i] = render(item)
	}
	return rendered
}

var goInitialisms = strings.NewReplacer("Sse", "SSE", "Json", "JSON")

func goName(name string) string {
	return goInitialisms.Replace(strings.ToUpper(name[:1]) + name[1:])
}

var capital = regexp.MustCompile(`[A-Z]`)

func upperSnakeName(name string) string {
	return strings.ToUpper(capital.ReplaceAllString(name, "_$0"))
}
