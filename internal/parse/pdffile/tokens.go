package pdffile

import (
	"bytes"
	"encoding/hex"
	"iter"
	"regexp"
	"strconv"
	"strings"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

// An operand is a number, a name or a string of an instruction.
type operand struct {
	kind   byte // '0' for a number, '/' for a name, '(' for a string, and '[' or ']'
	number float64
	text   string
}

// inlineEnd closes the bytes of a picture that stands among the instructions.
var inlineEnd = regexp.MustCompile(`\sEI(\s|$)`)

func isDelimiter(c byte) bool { return c <= ' ' || strings.IndexByte("()<>[]{}/%", c) >= 0 }

// instructions yields each operator of a content stream or a character map,
// with the operands before it. The items of an array are among the operands.
func (f *File) instructions(source []byte) iter.Seq2[string, []operand] {
	return func(yield func(string, []operand) bool) {
		var operands []operand
		for len(source) > 0 {
			next, word, size := token(source)
			source = source[size:]
			if next.kind != 0 {
				f.step()
				operands = append(operands, next)
			}
			if word == "ID" {
				end := len(source)
				if found := inlineEnd.FindIndex(source); found != nil {
					end = found[0]
				}
				operands, source = []operand{{kind: '(', text: string(source[:end])}}, source[end:]
			}
			if word != "" {
				if f.step(); !yield(word, operands) {
					return
				}
				operands = operands[:0]
			}
		}
	}
}

// token reads an operand, an operator, or something to pass over, and says how many bytes it took.
func token(source []byte) (next operand, word string, size int) {
	switch c := source[0]; {
	case c == '%':
		return operand{}, "", upTo(source, "\r\n")
	case c == '(':
		size = literalEnd(source)
		text, _ := types.Unescape(string(source[1:size])) // A bad escape loses only its own string.
		return operand{kind: '(', text: string(text)}, "", min(size+1, len(source))
	case bytes.HasPrefix(source, []byte("<<")):
		return operand{}, "", 2
	case c == '<':
		size = upTo(source, ">")
		// An odd digit at the end is followed by an unwritten zero.
		text, _ := hex.DecodeString(string(bytes.Join(bytes.Fields(source[1:size]), nil)) + "0")
		return operand{kind: '(', text: string(text)}, "", size
	case c == '[' || c == ']':
		return operand{kind: c}, "", 1
	case c != '/' && isDelimiter(c):
		return operand{}, "", 1
	}
	for size = 1; size < len(source) && !isDelimiter(source[size]); {
		size++
	}
	word = string(source[:size])
	if word[0] == '/' {
		name, _ := types.DecodeName(word[1:])
		return operand{kind: '/', text: name}, "", size
	}
	if word[0] > '9' || word[0] < '+' {
		return operand{}, word, size
	}
	number, _ := strconv.ParseFloat(word, 64)
	return operand{kind: '0', number: number}, "", size
}

func upTo(source []byte, ends string) int {
	if i := bytes.IndexAny(source, ends); i >= 0 {
		return i
	}
	return len(source)
}

// literalEnd finds the parenthesis that closes the string at the start of source.
func literalEnd(source []byte) int {
	for i, open := 0, 0; i < len(source); i++ {
		switch source[i] {
		case '\\':
			i++
		case '(':
			open++
		case ')':
			if open--; open == 0 {
				return i
			}
		}
	}
	return len(source)
}
