package sheets

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"ladder/backend/lib/packed"
)

// book is an open XLSX file. Its worksheets are read as streams, so only the shared strings are in memory.
// excelize writes the exports, but cannot read within the limits: it holds whole files, and stops at broken XML
// as if at the end.
type book struct {
	files      map[string]*zip.File // by archivePath
	worksheets []*worksheet
	shared     packed.List
	formats    []cellFormat // by the number of a cell's style
	epoch      time.Time
	textSize   int // of the cells that have been read
}

func openBook(data []byte) (*book, error) {
	b := &book{files: map[string]*zip.File{}, epoch: epoch1900}
	if err := b.listFiles(data); err != nil {
		return nil, err
	}
	root, err := b.readLinks("")
	if err != nil {
		return nil, err
	}
	index := cmp.Or(root.byKind["officeDocument"], "xl/workbook.xml")
	links, err := b.readLinks(index)
	if err != nil {
		return nil, err
	}
	if err := b.readIndex(index, links); err != nil {
		return nil, err
	}
	if err := b.readStyles(cmp.Or(links.byKind["styles"], "xl/styles.xml")); err != nil {
		return nil, err
	}
	return b, b.readSharedStrings(cmp.Or(links.byKind["sharedStrings"], "xl/sharedstrings.xml"))
}

func (b *book) listFiles(data []byte) error {
	if bytes.Count(data, []byte("PK\x01\x02")) > maxArchiveFiles { // the mark of each entry in the directory
		return errTooManyFiles.With(maxArchiveFiles)
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return errDamaged.Because(err)
	}
	room := uint64(maxUnpackedMB << 20)
	for _, file := range archive.File {
		if file.UncompressedSize64 > room { // archive/zip holds a file to the size it declares
			return errUnpacksTooLarge.With(maxUnpackedMB)
		}
		room -= file.UncompressedSize64
		b.files[archivePath("", file.Name)] = file
	}
	return nil
}

// archivePath resolves a name from some folder. Programs differ in case, and in the direction of the slashes.
func archivePath(folder, name string) string {
	name = strings.ToLower(strings.ReplaceAll(name, `\`, "/"))
	if strings.HasPrefix(name, "/") {
		folder = ""
	}
	return strings.TrimPrefix(path.Join(folder, name), "/")
}

// walk calls visit on each child of a file's root, until it returns false. A file that is read to its end has
// had its checksum verified.
func (b *book) walk(name string, visit func(x *xmlReader) bool) error {
	file := b.files[name]
	if file == nil {
		return errDamaged.Because(fmt.Errorf("open %s: %w", name, fs.ErrNotExist))
	}
	content, err := file.Open()
	if err != nil {
		return errDamaged.Because(err)
	}
	defer content.Close()
	x := newXMLReader(content)
	for x.nextChild(0) {
		for x.nextChild(1) {
			if !visit(x) {
				return x.err
			}
		}
	}
	return x.err
}

// walkIndex is walk for one of the small files that describe the rest, which a workbook may lack.
func (b *book) walkIndex(name string, visit func(x *xmlReader)) error {
	switch file := b.files[name]; {
	case file == nil:
		return nil
	case file.UncompressedSize64 > maxIndexMB<<20:
		return errIndexTooLarge.With(maxIndexMB)
	}
	return b.walk(name, func(x *xmlReader) bool {
		visit(x)
		return true
	})
}

// links holds the paths of the files that one file refers to.
type links struct {
	byKind     map[string]string
	worksheets map[string]string // by id; a sheet that holds only a chart is not among them
}

func (b *book) readLinks(of string) (links, error) {
	found := links{map[string]string{}, map[string]string{}}
	folder, name := path.Split(of)
	err := b.walkIndex(folder+"_rels/"+name+".rels", func(x *xmlReader) {
		kind, target := path.Base(x.attribute("Type")), archivePath(folder, x.attribute("Target"))
		found.byKind[kind] = target
		if kind == "worksheet" {
			found.worksheets[x.attribute("Id")] = target
		}
	})
	return found, err
}

func (b *book) readIndex(name string, links links) error {
	err := b.walkIndex(name, func(x *xmlReader) {
		switch string(x.name) {
		case "workbookPr":
			if from1904 := x.attribute("date1904"); from1904 == "1" || from1904 == "true" {
				b.epoch = epoch1904
			}
		case "sheets":
			x.each("sheet", func() { b.addWorksheet(x, links.worksheets[x.attribute("id")]) })
		}
	})
	if err == nil && len(b.worksheets) == 0 {
		return errDamaged
	}
	return err
}

func (b *book) addWorksheet(x *xmlReader, file string) {
	switch {
	case file == "":
	case len(b.worksheets) == maxWorksheets:
		x.fail(errTooManyWorksheets.With(maxWorksheets))
	case slices.ContainsFunc(b.worksheets, func(other *worksheet) bool { return other.file == file }):
		x.fail(fmt.Errorf("two worksheets are in %s", file))
	default:
		b.worksheets = append(b.worksheets, newWorksheet(b, x.attribute("name"), file))
	}
}

func (b *book) readStyles(name string) error {
	custom := map[int]cellFormat{}
	return b.walkIndex(name, func(x *xmlReader) {
		switch string(x.name) {
		case "numFmts":
			x.each("numFmt", func() { custom[integer(x.attribute("numFmtId"))] = parseFormat(x.attribute("formatCode")) })
		case "cellXfs":
			x.each("xf", func() {
				id := integer(x.attribute("numFmtId"))
				format, isCustom := custom[id]
				if !isCustom {
					format = builtInFormat(id)
				}
				b.formats = append(b.formats, format)
			})
		}
	})
}

func (b *book) readSharedStrings(name string) error {
	if b.files[name] == nil {
		return nil
	}
	var text []byte
	return b.walk(name, func(x *xmlReader) bool {
		if !x.is("si") {
			return true
		}
		text = x.appendString(text[:0])
		if b.shared.Len() == maxSharedStrings || b.shared.Size()+len(text) > maxSharedMB<<20 {
			x.fail(errTooManyStrings.With(maxSharedStrings, maxSharedMB))
		}
		if x.err == nil {
			b.shared.Add(x.decoded(text))
		}
		return true
	})
}
