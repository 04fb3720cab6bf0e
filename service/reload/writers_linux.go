package reload

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// writersOf asks for a read lease, which Linux refuses while any program has the
// file open for writing. Only the file's owner and root may ask.
func writersOf(file *os.File) writers {
	_, err := unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_RDLCK)
	switch {
	case errors.Is(err, unix.EAGAIN):
		return someWriter
	case err != nil:
		return unknownWriters
	}
	_, _ = unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_UNLCK) // closing the file ends the lease too
	return noWriter
}
