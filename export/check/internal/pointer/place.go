package pointer

// A role is what a value stands for in its view. The shape alone cannot tell:
// a JSON file may look like an XML view, and an element's name like its text.
type role int

const (
	plain role = iota
	zipRoot
	zipEntries
	zipEntry
	xmlDocument
	xmlElement
	xmlChildren
	xmlAttributes
	xmlText
	xmlOther
)

// A Place is a value in a view.
type Place struct {
	Value any
	// Truncated reports that a limit cut the file, or the zip entry, that holds the value.
	Truncated bool
	role      role
}

// Root returns the place of a whole view.
func Root(format string, view any, truncated bool) Place {
	p := Place{Value: view, Truncated: truncated}
	switch format {
	case "xml":
		p.role = xmlDocument
	case "zip":
		// The file's flag covers its entries too; the view's own is the listing's.
		p.role, p.Truncated = zipRoot, get(view, "truncated") == true
	}
	return p
}

// InXML reports whether the value is part of an XML view.
func (p Place) InXML() bool { return p.role >= xmlDocument }

// IsElement reports whether the value is an XML element.
func (p Place) IsElement() bool { return p.role == xmlElement }

// IsText reports whether the value is an XML text node or attribute value.
func (p Place) IsText() bool { return p.role == xmlText }

// EntryError returns the view_error of the zip entry at this place, if it is one.
func (p Place) EntryError() string {
	if p.role != zipEntry {
		return ""
	}
	message, _ := get(p.Value, "view_error").(string)
	return message
}

func (p Place) field(object map[string]any, key string) Place {
	next := Place{Value: object[key], Truncated: p.Truncated}
	switch {
	case p.role == zipRoot && key == "entries":
		next.role = zipEntries
	case p.role == zipEntry && key == "view":
		format, _ := object["format"].(string)
		return Root(format, next.Value, viewIsCut(object))
	case p.role == zipEntry:
		next.Truncated = false
	case p.role == xmlDocument && key == "root":
		next.role = xmlElement
	case p.role == xmlElement && key == "children":
		next.role = xmlChildren
	case p.role == xmlElement && key == "attributes":
		next.role = xmlAttributes
	case p.role == xmlAttributes:
		next.role = xmlText
	case p.InXML():
		next.role = xmlOther
	}
	return next
}

func (p Place) member(value any) Place {
	next := Place{Value: value, Truncated: p.Truncated}
	_, isText := value.(string)
	switch {
	case p.role == zipEntries:
		next.role, next.Truncated = zipEntry, viewIsCut(value)
	case p.role == xmlChildren && isText:
		next.role = xmlText
	case p.role == xmlChildren:
		next.role = xmlElement
	}
	return next
}

// viewIsCut reports whether a zip entry's view is truncated. In a JSON entry,
// a key of that name is the document's own.
func viewIsCut(entry any) bool {
	return get(entry, "format") != "json" && get(get(entry, "view"), "truncated") == true
}

// get returns nil unless value is an object that has the key.
func get(value any, key string) any {
	object, _ := value.(map[string]any)
	return object[key]
}
