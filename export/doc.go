// Package export turns a capture into a bundle whose tasks are proven.
//
// [Run] does all of it. Its steps stand alone for commands that draft or edit
// a task: [NewPlan] decides what is owned and seeded, [Plan.Demonstration]
// reads one task's states, [Screen] looks for secrets, [Draft] writes checks
// and [Prove] tries them. The last three need no capture.
//
// Everything here is a function of the evidence and the options, so the same
// ones give the same bytes.
package export
