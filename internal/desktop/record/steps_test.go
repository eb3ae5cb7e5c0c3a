package record

import (
	"image"
	"testing"
	"time"

	"rea/internal/desktop/action"
	"rea/internal/desktop/x11"
)

func TestTimeDecidesWhatIsOneAction(t *testing.T) {
	const right = 0xff53
	var s steps
	at := func(ms int) input { return input{at: time.Duration(ms) * time.Millisecond} }
	for _, ms := range []int{0, 200, 2000} {
		s.buttonPress(at(ms), 1, image.Pt(50, 50))
		s.motion(image.Pt(51, 52))
		s.buttonRelease(at(ms+90), 1, image.Pt(51, 52))
	}
	s.buttonPress(at(3000), 1, image.Pt(9, 9))
	s.buttonRelease(at(4500), 1, image.Pt(9, 9))
	for i := range 102 {
		s.keyPress(at(5000+30*i), right, right)
	}
	s.keyPress(at(20_000), right, right)
	s.keyPress(at(21_000), 'a', 'a')
	s.keyPress(at(60_000), 'b', 'b')
	s.keyPress(input{at: 61 * time.Second, state: x11.ShiftMask}, ' ', ' ')

	want := []string{
		"click 50,50 x2", "click 50,50", "drag 9,9 9,9 for 1500ms",
		"key ArrowRight x100", "key ArrowRight x2", "key ArrowRight", `type "ab"`, "key Shift+Space",
	}
	got := s.take()
	for i := range max(len(got), len(want)) {
		if i >= min(len(got), len(want)) || got[i].String() != want[i] {
			t.Fatalf("got %v, want %q", got, want)
		}
	}
}

// FuzzSteps holds that any input at all gives a script that can be read back.
func FuzzSteps(f *testing.F) {
	f.Add([]byte("\x00\x00\x00a\x00\x00\xfe\x51\x00\x00\x00e\x01\x01\x09\x09\x02\x00\x50\x50\x00\x04\xff\x0d\x03\x01\x50\x50"))
	f.Fuzz(func(t *testing.T, data []byte) {
		var s steps
		for i := 0; i+4 <= len(data); i += 4 {
			in := input{at: time.Duration(i) * 20 * time.Millisecond, state: uint16(data[i+1])}
			keysym, point := x11.Keysym(data[i+2])<<8|x11.Keysym(data[i+3]), image.Pt(int(data[i+2]), int(data[i+3]))
			switch data[i] % 5 {
			case 0:
				s.keyPress(in, keysym, keysym)
			case 1:
				s.buttonPress(in, data[i+1]%12, point)
			case 2:
				s.motion(point)
			case 3:
				s.buttonRelease(in, data[i+1]%12, point)
			case 4:
				s.keyRelease(keysym)
			}
		}
		if _, err := action.Parse(action.Format(s.take())); err != nil {
			t.Fatal(err)
		}
		for _, request := range (packet{category: fromClient, data: data}).requests() {
			(&observer{keymap: &x11.Keymap{}}).rebind(request)
		}
	})
}
