package record

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"rea/internal/desktop/x11"
)

// The core requests that matter to us.
const (
	opGrabKeyboard   = 31
	opUngrabKeyboard = 32
	opChangeKeymap   = 100
	opNoOperation    = 127
)

// The minor opcodes of the XKB and XInput requests that do.
const (
	xkbSetMap, xkbLoadKeymap = 9, 23
	xiGrab, xiUngrab         = 51, 52
)

// The categories of a RECORD reply.
const (
	fromServer  = 0
	fromClient  = 1
	startOfData = 4
)

// stream is a connection on which the server sends a copy of all input, and of the few requests and events that
// say what the input means and whom it is for. All come in the order in which the server handled them.
type stream struct {
	conn        net.Conn
	reader      *bufio.Reader
	xkb, xinput byte
}

// packet is a run of events, or of one client's requests.
type packet struct {
	category byte
	client   uint32
	swapped  bool
	data     []byte
}

func openStream(display string, control *x11.Conn) (*stream, error) {
	record, recordErr := control.Extension("RECORD")
	xkb, xkbErr := control.Extension("XKEYBOARD")
	xinput, xinputErr := control.Extension("XInputExtension")
	id, idErr := control.X.NewId()
	if err := errors.Join(recordErr, xkbErr, xinputErr, idErr); err != nil {
		return nil, err
	}
	s := &stream{xkb: xkb, xinput: xinput}
	cookie := control.X.NewCookie(true, false)
	control.X.NewRequest(s.createRequest(record, id), cookie)
	err := cookie.Check()
	if err != nil {
		return nil, err
	}
	if s.conn, err = x11.OpenStream(display); err != nil {
		return nil, err
	}
	s.reader = bufio.NewReader(s.conn)
	const enableContext = 5
	if _, err = s.conn.Write(binary.LittleEndian.AppendUint32([]byte{record, enableContext, 2, 0}, id)); err == nil {
		var first packet
		if first, err = s.next(); err == nil && first.category != startOfData {
			err = errors.New("the X server did not start its recording")
		}
	}
	if err != nil {
		_ = s.conn.Close()
		return nil, err
	}
	return s, nil
}

func (s *stream) createRequest(opcode byte, id uint32) []byte {
	const createContext, allClients = 1, 3
	// A range is 24 bytes of first and last codes, at these offsets.
	const coreRequests, extension, deliveredEvents, deviceEvents = 0, 4, 16, 18
	ranges := []struct {
		offset int
		codes  []byte
	}{
		{deviceEvents, []byte{xproto.KeyPress, xproto.MotionNotify}},
		{deliveredEvents, []byte{xproto.FocusIn, xproto.FocusOut}},
		{coreRequests, []byte{opGrabKeyboard, opUngrabKeyboard}},
		{coreRequests, []byte{opChangeKeymap, opChangeKeymap}},
		{coreRequests, []byte{opNoOperation, opNoOperation}},
		{extension, []byte{s.xkb, s.xkb, xkbSetMap, 0, xkbSetMap, 0}},
		{extension, []byte{s.xkb, s.xkb, xkbLoadKeymap, 0, xkbLoadKeymap, 0}},
		{extension, []byte{s.xinput, s.xinput, xiGrab, 0, xiUngrab, 0}},
	}
	request := make([]byte, 24+24*len(ranges))
	request[0], request[1] = opcode, createContext
	xgb.Put16(request[2:], uint16(len(request)/4))
	xgb.Put32(request[4:], id)
	xgb.Put32(request[12:], 1)
	xgb.Put32(request[16:], uint32(len(ranges)))
	xgb.Put32(request[20:], allClients)
	for i, r := range ranges {
		copy(request[24+24*i+r.offset:], r.codes)
	}
	return request
}

func (s *stream) next() (packet, error) {
	const isError, isReply, maxWords = 0, 1, 8 << 20
	head := make([]byte, 32)
	for {
		if _, err := io.ReadFull(s.reader, head); err != nil {
			return packet{}, err
		}
		if head[0] == isReply && xgb.Get32(head[4:]) <= maxWords {
			break
		}
		if head[0] == isError || head[0] == isReply {
			return packet{}, fmt.Errorf("the X server refused to record (code %d)", head[1])
		}
	}
	p := packet{category: head[1], swapped: head[9] != 0, client: xgb.Get32(head[12:])}
	p.data = make([]byte, 4*xgb.Get32(head[4:]))
	_, err := io.ReadFull(s.reader, p.data)
	return p, err
}

// events splits a packet from the server.
func (p packet) events() (events [][]byte) {
	const size = 32
	for data := p.data; p.category == fromServer && len(data) >= size; data = data[size:] {
		events = append(events, data[:size])
	}
	return events
}

// requests splits a packet from a client. Each has at least its four bytes of header.
func (p packet) requests() (requests [][]byte) {
	for data := p.data; p.category == fromClient && !p.swapped && len(data) >= 4; {
		size := 4 * int(xgb.Get16(data[2:]))
		if size == 0 && len(data) >= 8 {
			size = 4 * int(xgb.Get32(data[4:]))
		}
		if size < 4 || size > len(data) {
			break
		}
		requests, data = append(requests, data[:size]), data[size:]
	}
	return requests
}
