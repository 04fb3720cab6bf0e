package reload

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
)

const maxFileBytes = 1 << 20

// snapshot is some files as they were at one moment, or why one could not be read.
type snapshot struct {
	contents [][]byte
	infos    []os.FileInfo
	err      error
}

// ReadFile reads a file once, with the limit and the errors of [Poller.Files].
func ReadFile(path string) ([]byte, error) {
	s := read([]string{path})
	if s.err != nil {
		return nil, s.err
	}
	return s.contents[0], nil
}

func read(paths []string) *snapshot {
	files, err := open(paths)
	if err != nil {
		return &snapshot{err: err}
	}
	defer files.close()
	return files.read()
}

func (s *snapshot) passTo(load func([][]byte) error) error {
	if s.err != nil {
		return s.err
	}
	return load(s.contents)
}

func (s *snapshot) sameContents(other *snapshot) bool {
	return slices.EqualFunc(s.contents, other.contents, bytes.Equal) && fmt.Sprint(s.err) == fmt.Sprint(other.err)
}

// untouchedSince compares times too, since two polls can each catch the same half of a save.
func (s *snapshot) untouchedSince(earlier *snapshot) bool {
	return s.sameContents(earlier) && slices.EqualFunc(s.infos, earlier.infos, func(a, b os.FileInfo) bool {
		return os.SameFile(a, b) && a.ModTime().Equal(b.ModTime())
	})
}

// replaces reports whether s is of new files at the same paths.
func (s *snapshot) replaces(earlier *snapshot) bool {
	if s.err != nil || earlier.err != nil {
		return false
	}
	for i := range s.infos {
		if os.SameFile(s.infos[i], earlier.infos[i]) {
			return false
		}
	}
	return true
}

// openFiles can be read again whatever has become of their paths.
type openFiles struct {
	files []*os.File
	first *snapshot // as they were when keepOpen opened them
}

func open(paths []string) (*openFiles, error) {
	o := &openFiles{}
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			o.close()
			return nil, err
		}
		o.files = append(o.files, file)
	}
	return o, nil
}

// keepOpen opens and reads files. It returns nil if it cannot.
func keepOpen(paths []string) *openFiles {
	if runtime.GOOS == "windows" { // where nobody could replace a file that is open
		return nil
	}
	o, err := open(paths)
	if err != nil {
		return nil
	}
	o.first = o.read()
	return o
}

func (o *openFiles) read() *snapshot {
	s := &snapshot{}
	for _, file := range o.files {
		_, _ = file.Seek(0, io.SeekStart) // a pipe cannot seek, and is read only once
		data, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
		if err != nil {
			return &snapshot{err: err}
		}
		if len(data) > maxFileBytes {
			return &snapshot{err: fmt.Errorf("%s is larger than the limit of 1 MiB", file.Name())}
		}
		info, err := file.Stat()
		if err != nil {
			return &snapshot{err: err}
		}
		s.contents = append(s.contents, data)
		s.infos = append(s.infos, info)
	}
	return s
}

// isFinished reports whether nobody has written to the files since keepOpen, or is about to.
func (o *openFiles) isFinished() bool {
	return o.writers() != someWriter && o.read().untouchedSince(o.first)
}

func (o *openFiles) close() {
	for _, file := range o.files {
		_ = file.Close()
	}
}

// writers is what is known of the programs that have a file open for writing.
// Of several files' values, the largest holds for them all.
type writers int

const (
	noWriter writers = iota
	unknownWriters
	someWriter
)

func (o *openFiles) writers() writers {
	all := noWriter
	for _, file := range o.files {
		all = max(all, writersOf(file))
	}
	return all
}

func findWriters(paths []string) writers {
	files, err := open(paths)
	if err != nil {
		return unknownWriters
	}
	defer files.close()
	return files.writers()
}
