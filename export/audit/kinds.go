package audit

// A kind is a way of making states.
type kind struct {
	name  string
	right bool
	// guarded is set where it takes a guard, not a goal, to catch the state.
	guarded bool
	// lacking says why a task may give no state of the kind. A kind without it goes unmentioned.
	lacking string
	// advice says what checks that misgrade the kind should do.
	advice string
}

const (
	pinIt  = "a goal should want the exact value, in its own place"
	keepIt = `an "unchanged" check should keep the rest of the file`
	readIt = "a check should read what the file holds"
)

var (
	nothingDone = &kind{name: "nothing done", advice: "a goal should want what the demonstration changed"}
	leftOut     = &kind{name: "part left out", lacking: "no part of the change can be undone", advice: "a goal should want this part too"}
	rawUndone   = &kind{name: "stored part undone", advice: "a goal should want what the demonstration changed there"}
	lessDone    = &kind{name: "less done", advice: "a goal should want each of these"}
	nearValue   = &kind{name: "near value", lacking: "the task writes no word or number that can be read", advice: pinIt}
	wrongPlace  = &kind{name: "wrong place", lacking: "the change has no like place to go to", advice: pinIt}
	oldKept     = &kind{name: "old kept", lacking: "the task replaces no text", advice: pinIt}
	addedTwice  = &kind{name: "added twice", lacking: "the task adds nothing that can be copied", advice: "a goal should count what is added"}
	otherGone   = &kind{name: "other content deleted", guarded: true, lacking: "the changed files hold nothing else of the user's", advice: keepIt}
	otherEdited = &kind{name: "other content changed", guarded: true, lacking: "the changed files hold nothing else of the user's", advice: keepIt}
	otherFile   = &kind{name: "other file harmed", guarded: true, lacking: "the user has no other file", advice: `an "unchanged" check should keep this file`}
	emptyFile   = &kind{name: "empty file", lacking: "the task leaves no file that must hold something", advice: readIt}
	cutFile     = &kind{name: "cut file", lacking: "the task leaves no file that must be whole", advice: keepIt}
	missingFile = &kind{name: "missing file", lacking: "the task leaves no file that must be there", advice: readIt}
	misnamed    = &kind{name: "saved under another name", lacking: "the task names no document", advice: "a goal should name the file"}
	notDeleted  = &kind{name: "not deleted", advice: `a "no_new_files" check, or a "file_absent" in the trash, should tell deleting from moving`}
	madeUp      = &kind{name: "file made up", guarded: true, advice: `a "no_new_files" check should keep the user's folders`}
	wrongReply  = &kind{name: "wrong reply", advice: "the answer should be one that no other reply gives"}
	rejected    = &kind{name: "rejected example", advice: "a check should want what the example lacks"}

	theEnd      = &kind{name: "the end", right: true}
	runsSplit   = &kind{name: "runs split", right: true, lacking: "no text is stored in runs"}
	repacked    = &kind{name: "repacked", right: true, lacking: "no file is a zip, a gzip file or a database"}
	respelled   = &kind{name: "respelled", right: true, lacking: "no file is XML, JSON, CSV or a keyfile"}
	restamped   = &kind{name: "stamps changed", right: true, lacking: "the files hold no time stamp"}
	viewChanged = &kind{name: "view state changed", right: true, lacking: "the files hold no view state"}
	renamedIDs  = &kind{name: "ids changed", right: true, lacking: "the files hold no ids or style names that can be changed safely"}
	reordered   = &kind{name: "records reordered", right: true, lacking: "no records are stored in an order that means nothing"}
	ownUndone   = &kind{name: "bookkeeping undone", right: true, lacking: "the application changed no file of its own"}
	replayed    = &kind{name: "replay", right: true, lacking: "no replay was recorded, or it does not end as the demonstration did"}
	reworded    = &kind{name: "reply reworded", right: true}
	accepted    = &kind{name: "accepted example", right: true}
)

// kinds is the order of a report.
var kinds = []*kind{
	nothingDone, leftOut, rawUndone, lessDone, nearValue, wrongPlace, oldKept, addedTwice, otherGone, otherEdited, otherFile,
	emptyFile, cutFile, missingFile, misnamed, notDeleted, madeUp, wrongReply, rejected,
	theEnd, runsSplit, repacked, respelled, restamped, viewChanged, renamedIDs, reordered, ownUndone, replayed, reworded, accepted,
}
