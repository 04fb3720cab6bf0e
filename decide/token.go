package decide

import (
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"
	"math"
)

// A token is state that the caller carries for the engine: a call's history or a line's
// memory. It is a list of numbers as varints, then their CRC-32, all in URL-safe base64.
// The first number tells the kind. Replicas of different releases read each other's
// tokens, so a later release may only add numbers at the end, which this one ignores.

// The kinds of token.
const (
	historyToken = 1
	memoryToken  = 2
)

const (
	maxTokenBytes = 512
	checksumBytes = 4
	// maxCount is the largest number in a token, and the largest count in the API.
	maxCount = math.MaxUint32
)

// tokenWriter collects a token's numbers.
type tokenWriter []byte

func (w tokenWriter) put(numbers ...uint32) tokenWriter {
	for _, number := range numbers {
		w = binary.AppendUvarint(w, uint64(number))
	}
	return w
}

func (w tokenWriter) String() string {
	return base64.RawURLEncoding.EncodeToString(binary.BigEndian.AppendUint32(w, crc32.ChecksumIEEE(w)))
}

// tokenReader gives a token's numbers in turn.
type tokenReader struct {
	rest    []byte
	garbled bool
}

func readToken(text string, kind uint32) tokenReader {
	if text == "" || len(text) > maxTokenBytes {
		return tokenReader{garbled: true}
	}
	data, err := base64.RawURLEncoding.DecodeString(text)
	end := len(data) - checksumBytes
	if err != nil || end < 0 || binary.BigEndian.Uint32(data[end:]) != crc32.ChecksumIEEE(data[:end]) {
		return tokenReader{garbled: true}
	}
	r := tokenReader{rest: data[:end]}
	if r.next(maxCount) != kind {
		r.garbled = true
	}
	return r
}

// next returns the next number. One that is missing or above limit garbles the token, and gives 0.
func (r *tokenReader) next(limit uint32) uint32 {
	number, size := binary.Uvarint(r.rest)
	if r.garbled || size <= 0 || number > uint64(limit) {
		r.garbled = true
		return 0
	}
	r.rest = r.rest[size:]
	return uint32(number)
}

func boolNumber(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

// saturated converts milliseconds or a count for the API.
func saturated(n int64) uint32 { return uint32(min(max(0, n), maxCount)) }
