package check

import (
	"slices"

	"rea/export/check/internal/pointer"
	"rea/internal/parse/xmltree"
)

func init() {
	fields := append([]string{"pointer", "normalize_whitespace", "text_attribute"}, answerFields...)
	kinds["text_equals"] = kind{
		fields:   fields,
		python:   "check_texts",
		validate: validateText,
		describe: func(c Check) string { return c.describeText(" is ") },
		evaluate: onText(Text.Accepts),
	}
	kinds["text_contains"] = kind{
		fields:   fields,
		python:   "check_texts",
		validate: func(c Check) error { return firstOf(validateText(c), validateSought(c)) },
		describe: func(c Check) string { return c.describeText(" contains ") },
		evaluate: onText(Text.foundIn),
	}
}

func validateText(c Check) error {
	if err := firstOf(c.validatePointer(), c.validateAnswer()); err != nil {
		return err
	}
	for i, answer := range c.answers() {
		if err := is[string](answer, "a string"); err != nil {
			return under(c.answerPath(i), err)
		}
	}
	return nil
}

func validateSought(c Check) error {
	if i := slices.Index(c.wantedText().AnyOf, ""); i >= 0 {
		return invalid(c.answerPath(i), "is empty, and every text contains that").hint("to want an empty text, use text_equals")
	}
	return nil
}

func (c Check) describeText(relation string) string {
	subject := "the text "
	if c.TextAttribute != "" {
		subject = "the text in the " + c.TextAttribute + " attributes "
	}
	return subject + c.place() + relation + c.wantedText().String()
}

func onText(holds func(Text, string) bool) func(*grading, Check) outcome {
	return onFound(func(c Check, p pointer.Place) outcome {
		var text string
		switch {
		case !p.IsElement() && (c.TextAttribute != "" || !p.IsText()):
			return fail("%s, which is not an XML element", showPlace(p))
		case p.IsElement() && p.Truncated:
			return cutShort()
		case c.TextAttribute != "":
			text = pointer.AttributeText(p.Value, c.TextAttribute)
		default:
			text = pointer.WholeText(p.Value)
		}
		if c.NormalizeWhitespace {
			text = xmltree.Collapse(text)
		}
		return decide(holds(c.wantedText(), text), "%s", c.wantedText().quoteFound(text))
	})
}
