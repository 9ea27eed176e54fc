package install

import (
	"errors"
	"fmt"
	"strings"
)

// A filePart is a file that is wholly pleat's.
type filePart struct{ file, text string }

var errNotOurs = errors.New("pleat did not write it, and would have to replace it")

func (f filePart) path() string { return f.file }

func (f filePart) add(d *draft) error {
	if strings.TrimSpace(d.text) != "" && !strings.Contains(d.text, ownership) {
		return errNotOurs
	}
	if err := d.start(); err != nil {
		return err
	}
	d.text = strings.ReplaceAll(strings.ReplaceAll(f.text, "\r\n", "\n"), "\n", d.newline())
	return nil
}

func (f filePart) remove(d *draft) error {
	if strings.Contains(d.text, ownership) {
		d.vacate()
	}
	return nil
}

// A blockPart is the instructions, between two comments in the user's Markdown.
// The comments name the agent, because two agents' files may be links to one.
type blockPart struct {
	file  string
	agent Agent
	text  string
}

// codexReads is how much of a project's AGENTS.md Codex reads.
const codexReads = 32 << 10

func (b blockPart) path() string { return b.file }

func (b blockPart) marks() (begin, end string) {
	return fmt.Sprintf("<!-- pleat:begin %s -->", b.agent), fmt.Sprintf("<!-- pleat:end %s -->", b.agent)
}

func (b blockPart) find(text string) (start, end int, err error) {
	first, last := b.marks()
	start, end = strings.Index(text, first), strings.Index(text, last)
	if (start < 0) != (end < 0) || end < start || strings.Count(text, first) > 1 {
		return 0, 0, fmt.Errorf("it needs one %s and then one %s, or neither", first, last)
	}
	return start, end + len(last), nil
}

func (b blockPart) add(d *draft) error {
	start, end, err := b.find(d.text)
	if err == nil {
		err = d.start()
	}
	if err != nil {
		return err
	}
	first, last := b.marks()
	block := strings.ReplaceAll(first+"\n"+b.text+last, "\n", d.newline())
	if start < 0 {
		d.appendBlock(block)
	} else {
		d.text = d.text[:start] + block + d.text[end:]
	}
	if start, end, _ := b.find(d.text); b.agent == Codex && len(d.mark)+end > codexReads {
		d.cutBlock(start, end)
		d.prependBlock(block)
		d.notes = append(d.notes, fmt.Sprintf("Codex reads only the first 32 KiB of %s, so pleat's lines are at its top.", d.path))
	}
	return nil
}

func (b blockPart) remove(d *draft) error {
	start, end, err := b.find(d.text)
	if err == nil && start >= 0 {
		d.cutBlock(start, end)
	}
	return err
}

// appendBlock adds an empty line and block. The file ends in a line break only
// if it did before, which is how cutBlock knows.
func (d *draft) appendBlock(block string) {
	switch nl := d.newline(); {
	case d.text == "":
		d.text = block + nl
	case strings.HasSuffix(d.text, "\n"):
		d.text += nl + block + nl
	default:
		d.text += nl + nl + block
	}
}

// prependBlock puts block and an empty line in front.
func (d *draft) prependBlock(block string) {
	if nl := d.newline(); d.text == "" {
		d.text = block + nl
	} else {
		d.text = block + nl + nl + d.text
	}
}

// cutBlock undoes appendBlock or prependBlock, wherever the block has moved since.
func (d *draft) cutBlock(start, end int) {
	above, below := d.text[:start], d.text[end:]
	nl := "\n"
	if strings.HasSuffix(above, "\r\n") {
		nl = "\r\n"
	}
	if shorter := strings.TrimSuffix(above, nl); strings.HasSuffix(shorter, "\n") {
		above = shorter
	}
	if below == "" {
		above = strings.TrimSuffix(above, nl)
	}
	below = strings.TrimPrefix(strings.TrimPrefix(below, "\r"), "\n")
	if above == "" {
		below = strings.TrimPrefix(below, d.newline())
	}
	if d.text = above + below; d.text == "" {
		d.vacate()
	}
}
