package searchtext

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestAppend(t *testing.T) {
	for text, want := range map[string][]string{
		``:                                     nil,
		`{"input" : "a\"}", "m": "b"}`:         {`{"input" :, "m": "b"}`},
		`{"messages":[{"a":"]"},[1]],"m":1}`:   {`{"messages":,"m":1}`},
		`{"m":"input","input":7}`:              {`{"m":"input","input":7}`},
		`400 - {'input': {'a': "it's"}, 'm'}`:  {`400 - {'input':, 'm'}`},
		`Invalid 'input': too long`:            {`Invalid 'input': too long`},
		`{"raw":"{\"input\":\"a\",\"m\":1}"}`:  {`{"raw":"{"input":,"m":1}"}`},
		`\u4f59\n\ud83d\udd25 \ud83d \q \u12\`: {`\u4f59\n\ud83d\udd25 \ud83d \q \u12\`, "余\n🔥 \ufffd \\q \\u12\\"},
	} {
		if got := Append(nil, text); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func FuzzAppend(f *testing.F) {
	f.Add("a\"b\\c\u2028:<\n")
	f.Fuzz(func(t *testing.T, text string) {
		Append(nil, text)
		if !utf8.ValidString(text) {
			return
		}
		quoted, _ := json.Marshal(text)
		if got := decodeEscapes(string(quoted)); got != `"`+text+`"` {
			t.Errorf("%s decodes to %q", quoted, got)
		}
		if got := strings.Join(Append(nil, `{"input":`+string(quoted)+`}`), ""); got != `{"input":}` {
			t.Errorf("the echo is left in %q", got)
		}
	})
}
