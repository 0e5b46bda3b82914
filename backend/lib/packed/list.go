package packed

import "strings"

// pageItems is how many items of a List share an allocation.
const pageItems = 1024

// List is a list of values that only grows, and costs four bytes an item. A copy of it can be read without a
// lock while the original grows. The zero List is empty.
type List struct {
	full    []page
	last    page
	filling *strings.Builder // has the last page's text
	size    int
}

type page struct {
	text string
	ends []uint32 // of each item in the text
}

// Len counts the items.
func (l *List) Len() int { return len(l.full)*pageItems + len(l.last.ends) }

// Size counts the bytes of all items.
func (l *List) Size() int { return l.size }

// Add appends a copy of an item.
func (l *List) Add(item []byte) {
	if l.filling == nil {
		l.filling = &strings.Builder{}
	}
	l.filling.Write(item)
	l.size += len(item)
	l.last = page{l.filling.String(), append(l.last.ends, uint32(l.filling.Len()))}
	if len(l.last.ends) == pageItems {
		text := strings.Clone(l.last.text) // without the builder's spare room
		l.full = append(l.full, page{text, l.last.ends})
		l.last = page{ends: make([]uint32, 0, pageItems)}
		l.filling = &strings.Builder{}
		l.filling.Grow(min(len(text)+len(text)/8, 1<<20)) // the next page is mostly much like this one
	}
}

// At returns an item, counting from 0.
func (l *List) At(i int) string {
	p := &l.last
	if number := i / pageItems; number < len(l.full) {
		p = &l.full[number]
	}
	i %= pageItems
	if i == 0 {
		return p.text[:p.ends[0]]
	}
	return p.text[p.ends[i-1]:p.ends[i]]
}
