package redact

import "bytes"

// A block is base64 that spans lines: a private key, whose body is masked, or public data such as a certificate or
// an image, whose body is kept although it is random.
type block struct {
	kind blockKind
	// strangers counts the lines since the last one that belonged to the block. A block needs no end line, and
	// another process may write into the middle of it.
	strangers int
	signed    bool // its lines start with the + of a diff
}

type blockKind uint8

const (
	noBlock blockKind = iota
	keyBlock
	publicBlock
)

const (
	blockOpener  = "BEGIN "
	maxStrangers = 3
	minBodyLine  = 40 // encoders wrap at 64, 70 or 76
)

// findBlocks reads one line, masks what it holds of private keys, and updates s.block.
func (s *scanner) findBlocks() {
	for i, opened := 0, false; ; opened = true {
		armor, next := findArmor(s.text, i)
		body := span{i, armor.start}
		switch s.block.kind {
		case keyBlock:
			s.continueBlock(s.maskKeyBody(body, opened || armor.len() > 0) || opened)
		case publicBlock:
			s.continueBlock(s.keepPublicBody(body) || opened)
		case noBlock:
		}
		if armor.len() == 0 {
			return
		}
		s.block, i = block{kind: next, signed: next != noBlock && at(s.text, 0) == '+'}, armor.end
	}
}

func (s *scanner) continueBlock(belongs bool) {
	switch {
	case belongs:
		s.block.strangers = 0
	case control.all(s.text): // empty, or the zero byte between CR and LF in UTF-16
	case s.block.kind == keyBlock && s.block.strangers < maxStrangers:
		s.block.strangers++
	default:
		s.block = block{}
	}
}

// findArmor returns the next -----BEGIN …----- or -----END …----- from i on, and the kind of block that follows it.
func findArmor(text []byte, i int) (armor span, next blockKind) {
	for {
		dashes := bytes.Index(text[i:], []byte("----"))
		if dashes < 0 {
			return span{len(text), len(text)}, noBlock
		}
		start := i + dashes
		i = blank.skip(text, joiner.skip(text, start))
		label := text[i:(upper|digit|blank).skip(text, i)]
		if !hasPrefix(label, blockOpener, "END ") || !hasPrefix(text[i+len(label):], "----") {
			continue
		}
		armor = span{start, min(joiner.skip(text, i+len(label)), i+len(label)+len("-----"))}
		switch {
		case hasPrefix(label, "END "):
		case contains(label, "PRIVATE KEY", "SECRET KEY"):
			next = keyBlock
		case contains(label, "CERTIFICATE", "PUBLIC KEY", "SIGNATURE", "PARAMETERS", "CRL"):
			next = publicBlock
		}
		return armor, next
	}
}

// maskKeyBody masks the base64 in body, and reports whether the line belongs to the key. The line may carry anything
// round it: a timestamp, the file:line: of grep, the quotes of a string in source code.
func (s *scanner) maskKeyBody(body span, besideArmor bool) (belongs bool) {
	text := s.text[body.start:body.end]
	belongs = contains(text, Marker, "Proc-Type:", "DEK-Info:", "Version:", "Comment:")
	last := body.start + len(trimLineSyntax(text))
	var key span
	for i := body.start; i < body.end; i++ {
		if !(alnum | base64Mark).has(s.text[i]) {
			continue
		}
		piece := span{i + escapeTail(s.text, i), s.base64End(i, body.end)}
		if i == 0 && s.block.signed && s.text[0] == '+' {
			piece.start++
		}
		i = piece.end
		if piece.start < piece.end && s.isKeyBody(piece, piece.end == last, belongs && besideArmor) {
			// A key in a JSON string is one value.
			if key.len() == 0 || len(bytes.Trim(s.text[key.end:piece.start], `\rn `)) > 0 {
				s.mask(key, unlearned)
				key.start = piece.start
			}
			key.end, belongs = piece.end, true
		}
	}
	s.mask(key, unlearned)
	return belongs
}

// base64End also steps over the \/ and \u002B that some JSON encoders write.
func (s *scanner) base64End(i, limit int) int {
	text := s.text[:limit]
	for {
		i = (alnum | base64Mark).skip(text, i)
		if !hasPrefix(text[i:], `\/`, `\u002`) {
			break
		}
		i++
	}
	return paddingEnd(text, i)
}

// trimLineSyntax drops what ends a line of a string in JSON or source code.
func trimLineSyntax(text []byte) []byte {
	for {
		trimmed := bytes.TrimRight(text, " \t\"'`,;\\)}]")
		if hasSuffix(trimmed, `\n`, `\r`, ` +`, ` .`, `"+`) {
			trimmed = trimmed[:len(trimmed)-2]
		}
		if len(trimmed) == len(text) {
			return text
		}
		text = trimmed
	}
}

func (s *scanner) isKeyBody(piece span, endsLine, followsBody bool) bool {
	text := s.text[piece.start:piece.end]
	mixed := upper.some(text) && (lower | digit).some(text)
	switch {
	case len(text) >= minBodyLine && mixed && !readable(text):
		return true
	case s.block.strangers > 0 || !endsLine || hexDigit.all(text) && len(text) >= minRandom && !mixed:
		return len(text) >= 16 && mixed && opaque(text) && s.block.strangers == 0
	case followsBody:
		return true
	}
	// The last line of a key is short, so only its place and length tell it from a word.
	before := at(s.text, piece.start-1)
	if oneOf(before, "._/<(") || before == '-' && letter.has(at(s.text, piece.start-2)) {
		return false
	}
	alone := !letter.some(s.text[:piece.start])
	return len(text) >= 16 && upper.some(text) && (alone || !readable(text)) ||
		len(text)%4 == 0 && (hasSuffix(text, "=") || (mixed || len(text) >= 8 && !digit.all(text)) && !readable(text))
}

// keepPublicBody exempts body from the rule for random strings, and reports whether the line belongs to the block.
func (s *scanner) keepPublicBody(body span) bool {
	s.public = append(s.public, body)
	text := trimLineSyntax(s.text[body.start:body.end])
	word := text[(alnum|base64Mark|runMark).skipBack(text, len(text)):]
	return len(word) >= minBodyLine || !alnum.some(text) || contains(text, "Version:", "Comment:")
}

func (s *scanner) inPublicBlock(i int) bool {
	for len(s.public) > 0 && s.public[0].end <= i {
		s.public = s.public[1:]
	}
	return len(s.public) > 0 && s.public[0].start <= i
}

// startsPublicData reports whether piece is the base64 of an image, font, document, module or source map.
// If it ends its line, the lines that follow are the rest of the file.
func (s *scanner) startsPublicData(piece span) bool {
	if !hasPrefix(s.text[piece.start:piece.end], "iVBORw0KGgo", "/9j/4", "/9j/2", "R0lGODlh", "R0lGODdh", "UklGR", "PHN2Zy",
		"AAABAA", "d09GRg", "d09GMg", "JVBERi0", "AGFzbQ", "f0VMRg", "eyJ2ZXJzaW9uIjoz") {
		return false
	}
	if piece.len() >= minBodyLine && isLineEnd(at(s.text, piece.end)) {
		s.block = block{kind: publicBlock}
		s.needsContext()
	}
	return true
}
