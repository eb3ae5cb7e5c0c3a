// Package runs reads and writes what happened when a bundle's task was run: the witness, and an
// agent's measured runs. All of it lies in the bundle's runs/TASK/ folder:
//
//	witness.json         the Witness
//	witness.mp4, .gif    its video and preview
//	witness-failed.png   the screen when it failed
//	witness-frames/      the screen before each of its steps, and after the last
//	approval.json        a person's Approval
//	results.json         the Results
//	run-N/files/         the owned files as run N left them
//	run-N/               that run's video, preview, frames and agent log
//	earlier-N/           results that a later measurement set aside
//
// A record carries the hash of the task that it was made for, so one made for an earlier form of
// the task shows as stale. File names in a record are relative to runs/TASK/.
package runs
