// Package bundle reads and writes the folder that agentenv runs.
//
// A [Bundle] is the whole of one in memory. [Bundle.Write] renders every file
// from it and [Open] gives it back, so a task can be audited, edited and
// regenerated without the capture. Open reads rea.json, the seed and witness/
// only, and runs none of the bundle's code. docs/bundle.md describes the format.
package bundle
