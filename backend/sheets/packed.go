package sheets

import "encoding/binary"

// packed is a list of byte strings that costs five bytes an item, and has few pointers for the garbage
// collector to follow. It grows by chunks, so that it never needs room for two copies of itself.
type packed struct {
	chunks [][]byte
	starts []uint32 // the chunk's number times chunkSize, plus the offset in it
	size   int      // of all items, in bytes
}

// chunkSize is more than the largest item, which is one row.
const chunkSize = 4 * maxRowMB << 20

func (p *packed) len() int { return len(p.starts) }

func (p *packed) add(item []byte) {
	if len(p.chunks) == 0 {
		p.chunks = append(p.chunks, nil) // the first grows as needed, since most files are small
	}
	last := len(p.chunks) - 1
	if len(p.chunks[last])+binary.MaxVarintLen32+len(item) > chunkSize {
		p.chunks = append(p.chunks, make([]byte, 0, chunkSize))
		last++
	}
	p.starts = append(p.starts, uint32(last*chunkSize+len(p.chunks[last])))
	p.chunks[last] = appendText(p.chunks[last], item)
	p.size += len(item)
}

// at returns an item, which the caller must not change or keep.
func (p *packed) at(i int) []byte {
	rest := p.chunks[p.starts[i]/chunkSize][p.starts[i]%chunkSize:]
	length, size := binary.Uvarint(rest)
	return rest[size : size+int(length)]
}

func appendNumber(to []byte, number int) []byte { return binary.AppendUvarint(to, uint64(number)) }

func appendText[T string | []byte](to []byte, text T) []byte {
	return append(appendNumber(to, len(text)), text...)
}

func appendList(to []byte, texts []string) []byte {
	to = appendNumber(to, len(texts))
	for _, text := range texts {
		to = appendText(to, text)
	}
	return to
}

// unpacker reads back what the append functions wrote. Its texts are all cut from one copy of the item.
type unpacker struct {
	item   []byte
	copied string
	offset int
}

func unpack(item []byte) unpacker { return unpacker{item: item, copied: string(item)} }

func (u *unpacker) hasMore() bool { return u.offset < len(u.item) }

func (u *unpacker) number() int {
	number, size := binary.Uvarint(u.item[u.offset:])
	u.offset += size
	return int(number)
}

func (u *unpacker) text() string {
	length := u.number()
	u.offset += length
	return u.copied[u.offset-length : u.offset]
}

func (u *unpacker) list() (texts []string) {
	for range u.number() {
		texts = append(texts, u.text())
	}
	return texts
}
