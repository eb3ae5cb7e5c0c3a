// Package evidence reads what a capture recorded, and gives every result of
// rea an identity.
//
// A [Record] is a JSON document whose id is the hash of the rest of it. A
// capture is a folder with one record and the content objects that it names.
// [Open] checks both, and [Capture.State] gives the home's files at a
// checkpoint. docs/evidence.md specifies the format.
package evidence
