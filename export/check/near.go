package check

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strconv"
)

var (
	numberInText = regexp.MustCompile(`-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?`)
	// A small picture is spelled as its description, then one byte for each of its samples.
	smallPicture = regexp.MustCompile(`^(pixels:.*:)([A-Za-z0-9+/]*={0,2})$`)
)

// slack makes up for binary fractions: without it, 1.1 is not within 0.1 of 1.
const slack = 1e-9

// figures splits a text into its numbers and the pieces around them. A picture's numbers are its samples.
func figures(text string) (pieces []string, numbers []float64) {
	if picture := smallPicture.FindStringSubmatch(text); picture != nil {
		if samples, err := base64.StdEncoding.DecodeString(picture[2]); err == nil {
			for _, sample := range samples {
				numbers = append(numbers, float64(sample))
			}
			return picture[1:2], numbers
		}
	}
	for _, digits := range numberInText.FindAllString(text, -1) {
		number, _ := strconv.ParseFloat(digits, 64) // Too large a number reads as infinite.
		numbers = append(numbers, number)
	}
	return numberInText.Split(text, -1), numbers
}

// exceedsBy reports whether each number of a text is above the model's by an amount from
// least to most, and all else in the two is the same.
func exceedsBy(text, model string, least, most float64) bool {
	pieces, numbers := figures(text)
	modelPieces, modelNumbers := figures(model)
	return slices.Equal(pieces, modelPieces) && slices.EqualFunc(numbers, modelNumbers, func(number, bound float64) bool {
		return least-slack <= number-bound && number-bound <= most+slack
	})
}

// withoutSamples shortens a small picture to what a person can read of it.
func withoutSamples(text string) string {
	if picture := smallPicture.FindStringSubmatch(text); picture != nil {
		return picture[1] + "…"
	}
	return text
}
