// Package check is the language of a task's checks, and its evaluator.
//
// [Parse] reads a task file. A [Grader] grades any number of end states against
// the task's seed. A check that fails on the seed is a goal, and one that passes
// on it is a guard.
//
// A bundle grades in Python, with the modules of templates/grader, and gives the same
// results in the same words. Python reads no content: it asks a [Computer] for a file's
// tree and for a guard's comparison, and finds the places and judges the texts itself.
package check
