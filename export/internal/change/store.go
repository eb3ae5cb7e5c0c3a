package change

import "slices"

// freePointers finds the new rows of a database that point to other new rows, as a bookmark
// does to its page. The serial number between them depends on the route that made them, and
// so does all of the row that is pointed to, but for what the prompt gives.
func (j *judge) freePointers() {
	byID := map[string][]*Edit{}
	for i := range j.file.Edits {
		row := &j.file.Edits[i]
		for _, field := range row.Fields {
			if node := field.Trail.Last().Node(); row.Kind == Added && row.Standing == Asked && field.Judgement == isStamp && len(node.Text) < 10 {
				byID[node.Text] = append(byID[node.Text], row)
			}
		}
	}
	for i := range j.file.Edits {
		row := &j.file.Edits[i]
		for k, field := range row.Fields {
			targets := byID[field.Trail.Last().Node().Text]
			at := slices.IndexFunc(targets, func(target *Edit) bool { return target.Trail.Path() != row.Trail.Path() })
			if row.Kind != Added || field.Standing != Plain || at < 0 || flagLike(field.Trail.Last().Node().Text) {
				continue
			}
			row.Fields[k].Judgement = Judgement{Incidental, "it points to another new row"}
			for n, trace := range targets[at].Fields {
				if trace.Standing == Plain {
					targets[at].Fields[n].Judgement = Judgement{Incidental, "a trace of the route"}
				}
			}
		}
	}
}

func flagLike(text string) bool { return text == "0" || text == "1" || flags[text] }
