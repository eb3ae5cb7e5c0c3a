package x11

// Keysym is X's name for what a key means.
type Keysym uint32

const unicodeKeysyms = 0x01000000

// KeysymOf returns a keysym that types a character.
func KeysymOf(r rune) Keysym {
	if r < 0x100 {
		return Keysym(r)
	}
	return unicodeKeysyms | Keysym(r)
}

// Rune returns the character that the keysym types, or zero.
func (k Keysym) Rune() rune {
	switch {
	case k >= 0x20 && k < 0x7f, k >= 0xa0 && k < 0x100:
		return rune(k)
	case k >= unicodeKeysyms+0x20 && k <= unicodeKeysyms+0x10ffff:
		return rune(k - unicodeKeysyms)
	}
	for _, page := range legacyKeysyms {
		if i := int(k) - page.first; i >= 0 && i < len(page.runes) && page.runes[i] != ' ' {
			return page.runes[i]
		}
	}
	return 0
}

// legacyKeysyms are those from before Unicode, which most layouts still use, as the X protocol's
// Appendix A assigns them. A space is a number with no character.
var legacyKeysyms = []struct {
	first int
	runes []rune
}{
	{0x01a1, []rune("Ą˘Ł ĽŚ  ŠŞŤŹ ŽŻ ą˛ł ľśˇ šşťź˝žżŔ  Ă ĹĆ Č Ę Ě  ĎĐŃŇ  Ő  ŘŮ Ű  Ţ ŕ  ă ĺć č ę ě  ďđńň  ő  řů ű  ţ˙")},
	{0x02a1, []rune("Ħ    Ĥ  İ ĞĴ    ħ    ĥ  ı ğĵ        ĊĈ              Ġ  Ĝ    ŬŜ      ċĉ              ġ  ĝ    ŭŝ")},
	{0x03a2, []rune("ĸŖ ĨĻ   ĒĢŦ      ŗ ĩļ   ēģŧŊ ŋĀ      Į    Ė  Ī ŅŌĶ     Ų   ŨŪ ā      į    ė  ī ņōķ     ų   ũū")},
	{0x047e, []rune("‾                                  。「」、・ヲァィゥェォャュョッーアイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワン゛゜")},
	{0x05ac, []rune("،              \u061b   \u061f \u0621\u0622\u0623\u0624\u0625\u0626\u0627\u0628\u0629\u062a\u062b\u062c\u062d\u062e\u062f\u0630\u0631\u0632\u0633\u0634\u0635\u0636\u0637\u0638\u0639\u063a     \u0640\u0641\u0642\u0643\u0644\u0645\u0646\u0647\u0648\u0649\u064a\u064b\u064c\u064d\u064e\u064f\u0650\u0651\u0652")},
	{0x06a1, []rune("ђѓёєѕіїјљњћќґўџ№ЂЃЁЄЅІЇЈЉЊЋЌҐЎЏюабцдефгхийклмнопярстужвьызшэщчъЮАБЦДЕФГХИЙКЛМНОПЯРСТУЖВЬЫЗШЭЩЧЪ")},
	{0x07a1, []rune("ΆΈΉΊΪ ΌΎΫ Ώ  ΅― άέήίϊΐόύϋΰώ     ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣ ΤΥΦΧΨΩ       αβγδεζηθικλμνξοπρσςτυφχψω")},
	{0x08a1, []rune("⎷  ⌠⌡ ⎡⎣⎤⎦⎛⎝⎞⎠⎨⎬           ≤≠≥∫∴∝∞  ∇  ∼≃   ⇔⇒≡      √   ⊂⊃∩∪∧∨               ∂      ƒ    ←↑→↓")},
	{0x09e0, []rune("◆▒␉␌␍␊  ␤␋┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│")},
	{0x0aa1, []rune("\u2003\u2002\u2004\u2005\u2007\u2008\u2009\u200a—–   …‥⅓⅔⅕⅖⅗⅘⅙⅚℅  ‒       ⅛⅜⅝⅞  ™      ‘’“”℞‰′″ ✝                  ♣♦♥ ✠†‡✓✗♯♭♂♀☎⌕℗‸‚„")},
	{0x0bc2, []rune("⊤ ⌊     ∘ ⎕ ⊥○   ⌈        ⊣                               ⊢")},
	{0x0cdf, []rune("‗\u05d0\u05d1\u05d2\u05d3\u05d4\u05d5\u05d6\u05d7\u05d8\u05d9\u05da\u05db\u05dc\u05dd\u05de\u05df\u05e0\u05e1\u05e2\u05e3\u05e4\u05e5\u05e6\u05e7\u05e8\u05e9\u05ea")},
	{0x0da1, []rune("กขฃคฅฆงจฉชซฌญฎฏฐฑฒณดตถทธนบปผฝพฟภมยรฤลฦวศษสหฬอฮฯะ\u0e31าำ\u0e34\u0e35\u0e36\u0e37\u0e38\u0e39\u0e3a    ฿เแโใไๅๆ\u0e47\u0e48\u0e49\u0e4a\u0e4b\u0e4c\u0e4d  ๐๑๒๓๔๕๖๗๘๙")},
	{0x13bc, []rune("ŒœŸ")},
	{0x20ac, []rune("€")},
}
