package builder

import (
	"rea/export/bundle"
	"rea/export/dataset"
	"rea/redact"
)

type publishInput struct {
	Bundles   []string `json:"bundles" jsonschema:"The bundles' folders"`
	Directory string   `json:"directory" jsonschema:"A new or empty folder for the dataset"`
	Approved  bool     `json:"approved,omitempty" jsonschema:"Leave out every task that a person has not approved"`
	TestShare float64  `json:"test_share,omitempty" jsonschema:"The share of the tasks to put in a test split, such as 0.1"`
	Repo      string   `json:"repo,omitempty" jsonschema:"OWNER/NAME on the Hugging Face Hub"`
	Title     string   `json:"title,omitempty" jsonschema:"The card's heading"`
	License   string   `json:"license,omitempty" jsonschema:"The licence that the user chose, such as cc-by-4.0"`
}

func (s *server) publish(c *call, in publishInput) (any, error) {
	var bundles []*bundle.Bundle
	for _, dir := range in.Bundles {
		b, err := bundle.Open(dir)
		if err != nil {
			return nil, err
		}
		bundles = append(bundles, b)
	}
	_, secrets, err := s.secrets.load()
	if err != nil {
		return nil, err
	}
	c.next = "Nothing was uploaded. Give the user the findings and upload_command."
	return dataset.Write(c, in.Directory, bundles, dataset.Options{
		Repo: in.Repo, Title: in.Title, License: in.License, Approved: in.Approved, TestShare: in.TestShare,
		RunReaders: true, Identity: redact.Local(), Secrets: secrets,
	})
}
