package export

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"rea/export/bundle"
	"rea/internal/fault"
)

// The kinds of consent.
const (
	ConsentSignIn  = "seed_sign_in"
	ConsentLicence = "licence"
)

const consentExample = `a consent file is {"consents": [{"kind": "seed_sign_in", ` +
	`"subject": …, "words": …, "recorded_at": "2026-01-31T09:00:00Z", "source": "relayed"}]}`

// ParseConsents reads a consent file: {"consents": [...]}.
func ParseConsents(data []byte) ([]bundle.Consent, error) {
	file, document, err := parseStrict[struct {
		Consents []bundle.Consent `json:"consents"`
	}](data)
	for i := 0; err == nil && i < len(file.Consents); i++ {
		if err = validateConsent(file.Consents[i]); err != nil {
			err = fmt.Errorf("line %d: consent %d: %w", document.Line(fmt.Sprintf("consents[%d]", i)), i+1, err)
		}
	}
	if err != nil {
		return nil, fault.Invalid("%w", err).WithHint("%s", consentExample)
	}
	return file.Consents, nil
}

func validateConsent(c bundle.Consent) error {
	_, badTime := time.Parse(time.RFC3339, c.RecordedAt)
	switch {
	case c.Kind != ConsentSignIn && c.Kind != ConsentLicence:
		return fmt.Errorf("kind must be %q or %q", ConsentSignIn, ConsentLicence)
	case strings.TrimSpace(c.Subject) == "" || strings.TrimSpace(c.Words) == "":
		return errors.New("it needs a subject, and the words in which consent was given")
	case badTime != nil:
		return errors.New("recorded_at must be a date and time")
	case c.Source != "relayed":
		return errors.New(`source must be "relayed"`)
	}
	return nil
}
