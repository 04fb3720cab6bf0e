package casefile

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retry-decider/decider/internal/jsonlines"
	"github.com/retry-decider/decider/internal/yamldoc"
)

// ReadFile reads the cases in a file. See [Read].
func ReadFile(path string) ([]*Case, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return Read(path, file)
}

// ReadFiles reads the cases in several files. An error holds the mistakes in all of them.
func ReadFiles(paths []string) ([]*Case, error) {
	var all []*Case
	var errs []error
	for _, path := range paths {
		cases, err := ReadFile(path)
		all = append(all, cases...)
		errs = append(errs, err)
	}
	return all, errors.Join(errs...)
}

// Read reads cases: one on each line if path ends in .jsonl or .ndjson, else as
// YAML or JSON. Policies are looked for beside path, but not yet loaded. An error
// about the text is a [yamldoc.Problems], which holds every mistake.
func Read(path string, in io.Reader) ([]*Case, error) {
	r := reader{path: path, policy: &Policy{}, policies: map[string]*Policy{}, idLines: map[string]int{}}
	read := r.readWhole
	if slices.Contains([]string{".jsonl", ".ndjson"}, strings.ToLower(filepath.Ext(path))) {
		read = r.readLines
	}
	if err := read(in); err != nil {
		return nil, err
	}
	if len(r.cases)+len(r.problems) == 0 {
		r.problem(1, "the file has no cases in it; each needs a request and a want")
	}
	if len(r.problems) > 0 {
		return nil, r.problems
	}
	return r.cases, nil
}

type reader struct {
	*yamldoc.Doc // the whole file, or one line of JSON Lines

	path     string
	policy   *Policy // of a case that names none
	policies map[string]*Policy
	idLines  map[string]int
	cases    []*Case
	problems yamldoc.Problems
}

func (r *reader) problem(line int, message string) {
	at := yamldoc.Pos{Line: line, Column: 1}
	r.problems = append(r.problems, yamldoc.Problem{File: r.path, Pos: at, Message: message})
}

// readDoc hands the root of doc to read, and keeps the problems that are found.
func (r *reader) readDoc(doc *yamldoc.Doc, read func(root *yamldoc.Node)) {
	r.Doc = doc
	if doc.Root != nil {
		read(doc.Root)
	}
	var problems yamldoc.Problems
	errors.As(doc.Err(), &problems)
	r.problems = append(r.problems, problems...)
}

// readLines reads a case from each line.
func (r *reader) readLines(in io.Reader) error {
	lines := jsonlines.NewReader(in)
	for {
		line, err := lines.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, jsonlines.ErrTooLong) || len(line) > yamldoc.MaxBytes:
			r.problem(lines.Number, "the line is longer than the limit of 1 MiB; shorten its body")
		case err != nil:
			return err
		case bytes.HasPrefix(line, []byte("#")) || bytes.HasPrefix(line, []byte("//")):
		case !json.Valid(line):
			// Reading on would say the same of each line of a file in another format.
			r.problem(lines.Number,
				"this line is not one whole JSON value; put each case on one line, or name the file .json or .yaml")
			return nil
		default:
			r.readDoc(yamldoc.ParseLine(r.path, line, lines.Number), r.readCase)
		}
	}
}

// readWhole reads a list of cases, alone or under the key "cases".
func (r *reader) readWhole(in io.Reader) error {
	text, err := io.ReadAll(io.LimitReader(in, yamldoc.MaxBytes+1))
	if err != nil {
		return err
	}
	firstLine, rest, _ := bytes.Cut(text, []byte("\n"))
	if json.Valid(firstLine) && bytes.HasPrefix(rest, []byte("{")) {
		r.problem(2, "the file has a case on each line, so its name must end in .jsonl")
		return nil
	}
	r.readDoc(yamldoc.Parse(r.path, text), func(list *yamldoc.Node) {
		if !yamldoc.IsList(list) {
			list = r.readHeader(list)
		}
		for _, item := range r.Items(list, "cases") {
			r.readCase(item)
		}
	})
	return nil
}

// readHeader reads the file's own keys, and returns its list of cases.
func (r *reader) readHeader(root *yamldoc.Node) (list *yamldoc.Node) {
	for _, entry := range r.Entries(root, "a case file") {
		known := []string{"policy", "cases"}
		switch {
		case entry.Key == "policy":
			r.policy = r.readPolicy(entry.Value)
		case entry.Key == "cases":
			list = entry.Value
		case entry.Key == "retry":
			r.Errorf(entry.At,
				"this is a policy, not a case file; name it with --policy, or under the cases' policy key")
		case yamldoc.HasAnchor(entry.Value) && yamldoc.Nearest(entry.Key, known) == "":
			// A key of the writer's own may hold values for the cases to share.
		case slices.Contains(caseKeys, entry.Key):
			r.Errorf(entry.At,
				"%s belongs to a case; list the cases under the key cases, or one a line in a .jsonl file", entry.Key)
		default:
			r.UnknownKey(entry, "a case file", known)
		}
	}
	return list
}
