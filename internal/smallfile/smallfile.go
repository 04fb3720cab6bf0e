// Package smallfile reads files that are meant to be small, such as policies, tokens and keys.
package smallfile

import (
	"io"
	"os"
)

// Read returns the bytes of a file. It stops one byte past maxBytes, so that the
// caller can refuse a huge file without holding all of it in memory.
func Read(path string, maxBytes int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, maxBytes+1))
}
