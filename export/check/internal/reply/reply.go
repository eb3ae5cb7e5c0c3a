// Package reply reads an agent's last message as people and models write one.
// templates/grader/check_reply.py is its twin.
package reply

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"rea/export/check/internal/pattern"
)

// These patterns see a text that is in lower case.
var (
	blanks = regexp.MustCompile(`[ \t\r]+`)
	// ruleLine is one that holds nothing: a code fence, a rule, or blanks.
	ruleLine = regexp.MustCompile("^[-=*_`~ ]*$")
	// A label starts the line or a sentence.
	label      = regexp.MustCompile(`(?:^[-+>#• ]*|[.!?] )(?:so,? )?(?:the |my )?(?:final )?answer ?(?:is\b ?:?|[:=]|- |[–—])`)
	infeasible = regexp.MustCompile(`(?:^[-+>#•"'“‘ ]*|[.!?:] )(?:(?:the|this) task is )?infeasible["'”’]?(?:$|[.!:,;(]| [-–—(])`)
	quantity   = regexp.MustCompile(`^([$€£¥]?) ?(-?(?:0|[1-9][0-9]{0,2}(?:,[0-9]{3})+|[1-9][0-9]*))(?:\.([0-9]+))? ?([$€£¥%]?)((?: [a-z]{4,}){0,2})$`)
	promptWord = regexp.MustCompile(`[a-z]+`)
)

var numberWords = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve")

// A Reply is what a message's last line says.
type Reply struct {
	// Line is that line as it was written. It is empty for no message.
	Line       string
	Infeasible bool

	answer string
}

// Read reads a message. Its last line decides, or else a message that is one line is all answer.
func Read(message string) Reply {
	var lines []string
	for line := range strings.SplitSeq(message, "\n") {
		if line = strings.Trim(blanks.ReplaceAllString(line, " "), " "); !ruleLine.MatchString(line) {
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		return Reply{}
	}
	r := Reply{Line: lines[len(lines)-1]}
	last := plain(r.Line)
	alone := len(lines) == 1
	if !alone { // The label may stand on a line of its own.
		above := plain(lines[len(lines)-2])
		at := label.FindStringIndex(above)
		alone = at != nil && at[1] == len(above)
	}
	switch at := label.FindStringIndex(last); {
	case at != nil && strings.Contains(last[:at[0]], "infeasible"): // It hedges, and so says neither.
	case at != nil:
		r.answer = bare(last[at[1]:])
		found := infeasible.FindStringIndex(r.answer)
		r.Infeasible = found != nil && found[0] == 0
	default:
		if r.Infeasible = infeasible.MatchString(last); alone {
			r.answer = bare(last)
		}
	}
	r.Infeasible = r.Infeasible && strings.Count(last, "answer:") <= len(label.FindAllString(last, 1))
	return r
}

// plain takes out what only says how a text looks: its case, and Markdown's emphasis.
func plain(text string) string {
	text = pattern.Fold(norm.NFKC.String(text))
	text = strings.NewReplacer("**", "", "__", "", "`", "").Replace(text)
	return strings.Trim(blanks.ReplaceAllString(text, " "), " *_")
}

// bare takes the quotes and the full stop off an answer.
func bare(answer string) string {
	const around = ` *_"'“”‘’«»`
	return strings.TrimRight(strings.TrimLeft(answer, around), around+".!。")
}

// CanBeGiven reports whether a reply could give an answer: it is one line, with more than punctuation.
func CanBeGiven(answer string) bool {
	r := Read("ANSWER: " + answer)
	return !strings.Contains(answer, "\n") && r.Gives(answer, "") && !r.Infeasible
}

// Gives reports whether the reply's answer is the wanted one. A number may be spelled in another way,
// and be followed by a word or two of the prompt: "1,250.0 orders" is 1250.
func (r Reply) Gives(wanted, prompt string) bool {
	if wanted = bare(plain(wanted)); r.answer == "" || r.answer == wanted {
		return r.answer != ""
	}
	given, want := quantity.FindStringSubmatch(inDigits(r.answer)), quantity.FindStringSubmatch(inDigits(wanted))
	if given == nil || want == nil || figure(given) != figure(want) {
		return false
	}
	givenSign, wantedSign := given[1]+given[4], want[1]+want[4]
	if givenSign != wantedSign && givenSign != "" && wantedSign != "" {
		return false
	}
	known := promptWord.FindAllString(plain(prompt), -1)
	unknown := func(word string) bool { return !slices.Contains(known, word) }
	return given[5] == want[5] || min(given[5], want[5]) == "" && !slices.ContainsFunc(strings.Fields(given[5]+want[5]), unknown)
}

func inDigits(answer string) string {
	first, _, _ := strings.Cut(answer, " ")
	if n := slices.Index(numberWords, first); n >= 0 {
		return strconv.Itoa(n) + answer[len(first):]
	}
	return answer
}

func figure(quantity []string) string {
	return strings.ReplaceAll(quantity[2], ",", "") + "." + strings.TrimRight(quantity[3], "0")
}
