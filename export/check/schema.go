package check

import _ "embed" // for the schema

// Schema is the JSON Schema of a task file.
//
//go:embed task.schema.json
var Schema string
