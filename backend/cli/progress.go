package cli

import (
	"fmt"
	"io"
	"strings"
)

const barWidth = 30

// progressBar redraws one line of a terminal. Anywhere else it writes nothing.
type progressBar struct {
	w     io.Writer
	drawn int // the length of the line on show
}

func newProgressBar(w io.Writer) *progressBar {
	if !isTerminal(w) {
		w = io.Discard
	}
	return &progressBar{w: w}
}

func (b *progressBar) show(fraction float64, label string) {
	filled := int(min(max(fraction, 0), 1) * barWidth)
	line := fmt.Sprintf("[%-*s] %3.0f%% %.40s", barWidth, strings.Repeat("=", filled), fraction*100, label)
	fmt.Fprintf(b.w, "\r%-*s", b.drawn, line)
	b.drawn = len(line)
}

func (b *progressBar) clear() {
	fmt.Fprintf(b.w, "\r%*s\r", b.drawn, "")
	b.drawn = 0
}
