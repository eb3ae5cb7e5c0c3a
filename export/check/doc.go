// Package check is the language of a task's checks, and its evaluator.
//
// [Parse] reads a task file. A [Grader] grades any number of end states against
// the task's seed. A check that fails on the seed is a goal, and one that passes
// on it is a guard.
//
// A bundle grades in Python, with the check modules of templates/grader. The two
// evaluators give the same results in the same words, so a change to a kind or
// to its wording belongs in both.
package check
