package compression

import (
	"bytes"
	"errors"
	"testing"

	"pgregory.net/rapid"

	"rea/internal/parse/limit"
	"rea/internal/testkit/testenv"
)

func TestMain(m *testing.M) {
	testenv.SeedProperties()
	m.Run()
}

func TestWhatIsPackedIsRecognisedAndUnpacked(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		method := rapid.SampledFrom(Methods).Draw(t, "method")
		plain := bytes.Repeat(rapid.SliceOfN(rapid.Byte(), 1, 50).Draw(t, "bytes"), rapid.IntRange(1, 40).Draw(t, "times"))
		data := testenv.Must(method.Pack(plain))
		if got, err := method.Unpack(data, limit.Policy{}); Of(data) != method || err != nil || !bytes.Equal(got, plain) {
			t.Fatalf("%s: got %q, %v", method.Name, got, err)
		}
	})
}

func TestDamageAndSizeAreToldApart(t *testing.T) {
	for _, method := range Methods {
		data := testenv.Must(method.Pack(bytes.Repeat([]byte("clay and glaze "), 1000)))
		if _, err := method.Unpack(data[:len(data)/2], limit.Policy{}); !errors.Is(err, limit.ErrDamaged) {
			t.Errorf("half of a %s stream: %v", method.Name, err)
		}
		if _, err := method.Unpack(data, limit.Policy{ZipEntryBytes: 1000}); !errors.Is(err, limit.ErrCannotGrade) {
			t.Errorf("a large %s stream: %v", method.Name, err)
		}
	}
}
