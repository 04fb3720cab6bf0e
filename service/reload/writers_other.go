//go:build !linux

package reload

import "os"

func writersOf(*os.File) writers { return unknownWriters }
