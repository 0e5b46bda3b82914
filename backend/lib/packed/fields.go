// Package packed holds millions of small values in little memory. A value is written as a string of bytes, and
// many of those share one allocation. That saves the headers and padding of structs and strings, and leaves the
// garbage collector almost no pointers to follow.
//
// The form is never stored beyond the life of the process, so it may change freely.
package packed

import "encoding/binary"

// AppendNumber appends a number, which takes fewer bytes the closer it is to 0.
func AppendNumber[N ~int | ~int32 | ~int64](to []byte, number N) []byte {
	return binary.AppendVarint(to, int64(number))
}

// AppendText appends a text after its length.
func AppendText[T ~string | ~[]byte](to []byte, text T) []byte {
	return append(AppendNumber(to, len(text)), text...)
}

// AppendTexts appends a list of texts.
func AppendTexts(to []byte, texts []string) []byte {
	to = AppendNumber(to, len(texts))
	for _, text := range texts {
		to = AppendText(to, text)
	}
	return to
}

// AppendFlags appends some flags as one number.
func AppendFlags(to []byte, flags ...*bool) []byte {
	bits := 0
	for bit, flag := range flags {
		if *flag {
			bits |= 1 << bit
		}
	}
	return AppendNumber(to, bits)
}

// Reader is what is left to read of a value. Its fields must be read in the order in which they were appended.
// The texts that it returns are parts of the value, and keep all of its allocation in memory.
type Reader string

// Number reads what AppendNumber wrote.
func (r *Reader) Number() int64 {
	number, size := binary.Varint([]byte(*r)) // the compiler makes no copy
	*r = (*r)[size:]
	return number
}

// Text reads what AppendText wrote.
func (r *Reader) Text() string {
	length := r.Number()
	text := (*r)[:length]
	*r = (*r)[length:]
	return string(text)
}

// Texts reads what AppendTexts wrote.
func (r *Reader) Texts() (texts []string) {
	for range r.Number() {
		texts = append(texts, r.Text())
	}
	return texts
}

// Flags reads what AppendFlags wrote.
func (r *Reader) Flags(flags ...*bool) {
	bits := r.Number()
	for bit, flag := range flags {
		*flag = bits&(1<<bit) != 0
	}
}
