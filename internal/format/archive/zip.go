package archive

import (
	"archive/zip"
	"bytes"

	"rea/internal/content"
	"rea/internal/format/markup"
	"rea/internal/format/reading"
	"rea/internal/parse/sniff"
)

// Zip is a zip of no known kind.
var Zip = reading.Format{
	Name:   "zip",
	Detect: reading.SniffedAtTop(sniff.Zip),
	Read:   readZip,
	Editor: content.Editor{Apply: editing(writeZip), Respell: markup.Respell, Repack: reading.RepackZip},
}

func readZip(s *reading.Source, root *content.Node) {
	// All are unpacked before any is parsed, so that too many parts are refused at little cost.
	var members []member
	for _, entry := range s.Zip() {
		members = append(members, member{name: entry.Name, data: s.Unpack(entry)})
	}
	for _, m := range members {
		m.addTo(s, root)
	}
}

func writeZip(members []member) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, m := range members {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: m.name, Method: zip.Store})
		if err == nil {
			_, err = entry.Write(m.data)
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}
