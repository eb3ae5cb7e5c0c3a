package change

// These are the only words that are looked for in a prompt.
// No run can measure whether a prompt leaves a mode's other bits free, or takes the trash for deleting.
// A prompt with none of these words is taken as it was demonstrated.
var (
	runningWords   = NewVocabulary("executable execute runnable")
	audienceWords  = NewVocabulary("everyone everybody anyone anybody all group others users world")
	exclusiveWords = NewVocabulary("only alone just nobody private")
	deletingWords  = NewVocabulary("delete remove erase")
	trashWords     = NewVocabulary("trash bin wastebasket rubbish recycle restore restored recover recovered recoverable permanently good forever")
)
