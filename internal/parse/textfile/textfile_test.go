package textfile

import (
	"bytes"
	"testing"
)

func FuzzEncodeUndoesDecode(f *testing.F) {
	for _, data := range []string{
		"é", "\xef\xbb\xbfa", "\xff\xfea\x00\xfd\xff", "\xfe\xff\xd8\x3d\xde\x00", "<\x00?\x00x\x00m\x00l\x00",
		"<?xml encoding='latin1'?>\xe9",
	} {
		if _, _, ok := Decode([]byte(data)); !ok {
			f.Errorf("%q is not text", data)
		}
		f.Add([]byte(data))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if text, encoding, ok := Decode(data); ok {
			if again, err := encoding.Encode(text); err != nil || !bytes.Equal(again, data) {
				t.Errorf("%q became %q (%v)", data, again, err)
			}
		}
	})
}

func TestEncodeRefusesACharacterThatTheEncodingLacks(t *testing.T) {
	_, latin1, _ := Decode([]byte("<?xml encoding='ISO-8859-1'?>"))
	if data, err := latin1.Encode([]byte("日本")); err == nil {
		t.Errorf("got %q", data)
	}
}
