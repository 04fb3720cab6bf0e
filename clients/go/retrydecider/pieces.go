package retrydecider

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"io"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
)

const (
	// pieceBytes is the most that is read at once.
	pieceBytes = 8 << 10
	// maxZstdWindow is the largest window that RFC 9659 allows in HTTP, in bytes.
	maxZstdWindow = 8 << 20
)

// decoders undo each Content-Encoding, which net/http leaves to an application that
// sets Accept-Encoding itself. Each reads on its caller's goroutine, and needs no Close.
var decoders = map[string]func(io.Reader) (io.Reader, error){
	"gzip":    func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) },
	"deflate": func(r io.Reader) (io.Reader, error) { return zlib.NewReader(r) },
	"br":      func(r io.Reader) (io.Reader, error) { return brotli.NewReader(r), nil },
	"zstd": func(r io.Reader) (io.Reader, error) {
		return zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
	},
}

// piece is the result of one read of a body. Its bytes are valid until the next.
type piece struct {
	raw   []byte // as they came
	plain []byte // decompressed
	err   error  // of the raw body, which may be io.EOF
	ended bool   // the plain body came to a clean end
	last  bool   // nothing more can be decompressed, though raw bytes may follow
}

// pieceReader reads a body in both its forms: as it came, for the application, and decompressed, for the check.
type pieceReader struct {
	raw        recorder
	newDecoder func(io.Reader) (io.Reader, error) // nil if the body is not compressed in a known way
	decoder    io.Reader
	buffer     []byte
}

// newPieceReader takes a body with its Content-Encoding and its length, which is -1 if unknown.
func newPieceReader(body io.Reader, encoding string, length int64) *pieceReader {
	r := &pieceReader{raw: recorder{from: body}, newDecoder: decoders[encoding]}
	size := int64(pieceBytes)
	if length > 0 && !r.isCompressed() {
		size = min(size, length)
	}
	r.buffer = make([]byte, size)
	return r
}

func (r *pieceReader) isCompressed() bool { return r.newDecoder != nil }

func (r *pieceReader) next() piece {
	if !r.isCompressed() {
		n, err := r.raw.from.Read(r.buffer)
		return piece{raw: r.buffer[:n], plain: r.buffer[:n], err: err, ended: errors.Is(err, io.EOF)}
	}
	r.raw.read.Reset()
	n, err := r.decompress()
	next := piece{raw: r.raw.read.Bytes(), plain: r.buffer[:n]}
	if err != nil {
		// A body that is not compressed as it says is handed on unchecked, for the application to judge.
		ranOut := errors.Is(err, io.ErrUnexpectedEOF) && errors.Is(r.raw.err, io.EOF)
		next.err, next.last, next.ended = r.raw.err, true, errors.Is(err, io.EOF) || ranOut
	}
	return next
}

func (r *pieceReader) decompress() (n int, err error) {
	if r.decoder == nil {
		r.decoder, err = r.newDecoder(&r.raw)
	}
	if err != nil {
		return 0, err
	}
	return r.decoder.Read(r.buffer)
}

// recorder keeps what a decoder reads, and the error that ended it.
type recorder struct {
	from io.Reader
	read bytes.Buffer
	err  error
}

func (r *recorder) Read(p []byte) (n int, _ error) {
	n, r.err = r.from.Read(p)
	r.read.Write(p[:n])
	return n, r.err
}
