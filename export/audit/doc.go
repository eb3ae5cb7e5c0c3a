// Package audit tries to fool a task's checks.
//
// From the seed and the end of a demonstration it makes states that are wrong
// and states that are as good as the end, as real files, and grades each from
// its bytes. It never reads the checks to decide what to make, so it attacks
// hand-written ones and drafted ones alike.
package audit
