package builder

import (
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"rea/export"
	"rea/export/bundle"
)

type consentInput struct {
	computerID
	Kind    string `json:"kind" jsonschema:"licence or seed_sign_in"`
	Subject string `json:"subject" jsonschema:"The licence or the account"`
	URL     string `json:"url,omitempty" jsonschema:"Where the terms are"`
	Words   string `json:"words" jsonschema:"What the user said, word for word"`
}

func (*consentInput) refine(schema *jsonschema.Schema) {
	fields := schema.Properties
	fields["kind"].Enum = enum(export.ConsentLicence, export.ConsentSignIn)
	fields["subject"].Pattern, fields["words"].Pattern = `\S`, `\S`
}

func (m *machine) consent(_ *call, in consentInput) (any, error) {
	m.consents = append(m.consents, bundle.Consent{
		Kind: in.Kind, Subject: in.Subject, URL: in.URL, Words: in.Words,
		RecordedAt: time.Now().UTC().Format(time.RFC3339), Source: "relayed",
	})
	return map[string]any{"consents": m.consents}, nil
}
