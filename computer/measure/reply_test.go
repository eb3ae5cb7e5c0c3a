package measure

import "testing"

func TestAnAgentsReplyIsFoundInWhatItPrints(t *testing.T) {
	for stdout, want := range map[string]string{
		"":                          "",
		"3\n":                       "3",
		"I counted.\nANSWER: 3\n":   "I counted.\nANSWER: 3",
		"ANSWER: 3\n{\"turns\": 2}": "ANSWER: 3",
		"{\n  \"num_turns\": 2,\n  \"result\": \"Done.\\nINFEASIBLE\"\n}\n": "Done.\nINFEASIBLE",
		"{\"result\": {}}\n{\"reply\": \"ANSWER: 4\"}\nbye\n":               "ANSWER: 4",
		`[{"type": "start"}, {"result": "ANSWER: 5"}]`:                      "ANSWER: 5",
	} {
		if got := replyIn([]byte(stdout)); got != want {
			t.Errorf("%q gives %q, want %q", stdout, got, want)
		}
	}
}
