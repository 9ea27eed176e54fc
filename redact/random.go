package redact

import "sync"

// commonPairs lists, for each letter from a to z, the letters that often follow it. These 268 of the 676 pairs
// make up 96% of the pairs in the words of Go's and Python's standard libraries.
var commonPairs = [26]string{
	"bcdfgiklmnprstuvy", "aceilorsuy", "acehiklorstu", "adeilorsu", "abcdefgilmnopqrstvwxy", "adefilorstu",
	"aehilnorsu", "aeiort", "abcdefglmnoprstvxz", "", "aeis", "adeilostuy", "abeimopsu", "acdefgiklnostuv",
	"abcdfgiklmnoprstuvw", "aehiloprstuy", "u", "acdefgiklmnoprstuvy", "acehiklopstuwy", "acdefhiloprstuy",
	"abcefgilmnprst", "aeio", "aehinor", "aceipt", "npst", "e",
}

// pairScores holds, roughly in bits, how much likelier two adjacent bytes are in a name that a person wrote than
// in random base64. Shannon entropy cannot tell the two apart: a long test name has as much of it as a key.
var pairScores = sync.OnceValue(func() *[128][128]int8 {
	const members = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	var table [128][128]int8
	for _, a := range []byte(members) {
		for _, b := range []byte(members) {
			table[a][b] = pairScore(a, b)
		}
	}
	return &table
})

func pairScore(a, b byte) int8 {
	switch {
	case digit.has(a) && digit.has(b):
		return 0
	case digit.has(a), digit.has(b), lower.has(a) && upper.has(b):
		return -2
	}
	common := oneOf(toLower(b), commonPairs[toLower(a)-'a'])
	switch {
	case upper.has(b) && common:
		return 1
	case upper.has(b):
		return -2
	case common:
		return 2
	}
	return -3
}

// wordiness averages about +1.2 a byte on identifiers and paths, and -1.3 on random letters and digits.
func wordiness(text []byte) (score int) {
	table := pairScores()
	for i := 1; i < len(text); i++ {
		score += int(table[text[i-1]&127][text[i]&127])
	}
	return score
}

// readable reports whether text is plainly made of words.
func readable(text []byte) bool { return 2*wordiness(text) > len(text) }

// opaque reports whether text, which its context already makes suspect, could be a generated token.
func opaque(text []byte) bool {
	if hexDigit.all(text) {
		return letter.some(text) && digit.some(text)
	}
	return letter.some(text) && wordiness(text) <= 0
}

// isWord reports whether text is a plain lower-case word.
func isWord(text []byte) bool {
	return len(text) >= 3 && lower.all(text) && wordiness(text) >= len(text)
}

// minRandom is the length from which a random string is masked with no other evidence.
// Shorter ones are mostly object and request ids, which the reader needs.
const minRandom = 32

// minEntropy, in bits a byte, rules out patterns that are no words and not random either, such as a test run's xxXxsx.
const minEntropy = 3.5

// findRandom masks the long random strings in a run.
func (s *scanner) findRandom(run span) {
	for piece := range tokenByte.longPieces(s.text[run.start:run.end], minRandom) {
		piece = piece.shift(run.start)
		piece.start += escapeTail(s.text, piece.start)
		if at(s.text, piece.start) == '+' && isLineEnd(at(s.text, piece.start-1)) {
			piece.start++ // the sign of a diff line
		}
		if readable(s.text[piece.start:piece.end]) || s.startsPublicData(piece) {
			continue
		}
		core := trimWords(s.text, piece)
		if text := s.text[core.start:core.end]; !random(text) || entropy(text) < minEntropy || s.isInPath(piece) || s.isPublic(piece) {
			continue
		}
		if core.end = paddingEnd(s.text, core.end); !s.encodesProse(core) {
			s.mask(core, s.certaintyOfRandom(core))
		}
	}
}

// certaintyOfRandom keeps the lines of encoded files out of the memory, as such files have parts in common.
func (s *scanner) certaintyOfRandom(piece span) certainty {
	const longestKey = 88 // 64 bytes
	isWrapped := (piece.len() == 64 || piece.len() == 76) && contains(s.text[piece.start:piece.end], "AA", "AQ")
	if piece.len() > longestKey || isWrapped {
		return unlearned
	}
	return suspected
}

// encodesProse reports whether the piece is the base64 of sentences, or of a plain URL, that hold no secret.
func (s *scanner) encodesProse(piece span) bool {
	// A line of longer data may stop inside a character.
	text := decodedText(s.text[piece.start : piece.start+min(piece.len(), lookBehind)/4*4])
	isSentence := blank.count(text) >= max(3, len(text)/12)
	if isAddress := hasPrefix(text, "http://", "https://") && !contains(text, "?"); !isSentence && !isAddress || !readable(text) {
		return false
	}
	inner := scanner{r: s.r, text: text}
	inner.scan()
	return len(inner.secrets) == 0
}

// trimWords drops the words that label a random string, as in session_… or …-backup.
func trimWords(text []byte, piece span) span {
	for {
		end := lower.skip(text[:piece.end], piece.start)
		if end == piece.end || !joiner.has(text[end]) || !isWord(text[piece.start:end]) {
			break
		}
		piece.start = end + 1
	}
	for {
		start := lower.skipBack(text, piece.end)
		if start <= piece.start || !joiner.has(text[start-1]) || !isWord(text[start:piece.end]) {
			return piece
		}
		piece.end = start - 1
	}
}

// random reports whether text is random beyond reasonable doubt. Hex is no evidence: it is a digest or a UUID.
func random(text []byte) bool {
	if len(text) < minRandom {
		return false
	}
	var score, scored, parts, uppers, lowers int
	for piece := range alnum.pieces(text) {
		part := text[piece.start:piece.end]
		parts++
		if isHex(part) {
			continue
		}
		partScore := wordiness(part)
		score, scored = score+partScore, scored+len(part)
		if partScore > 0 && len(part) < minRandom {
			continue
		}
		up, low := upper.count(part), lower.count(part)
		uppers, lowers = uppers+up, lowers+low
		// One long part is enough, in any letter case.
		if len(part) >= minRandom && isNoise(part, partScore, len(part)) && (digit.some(part) || min(up, low) > len(part)/8) {
			return true
		}
	}
	// Random base64 holds a separator in 32 bytes; names hold many more.
	return scored >= minRandom*3/4 && parts <= 3+len(text)/9 && min(uppers, lowers) > scored/10 && isNoise(text, score, scored)
}

// isNoise judges the wordiness of n bytes of text. Names full of acronyms score low too, but hold a word as well.
func isNoise(text []byte, score, n int) bool {
	if 3*score >= -n || 3*score < -2*n {
		return 3*score < -n
	}
	for word := range lower.pieces(text) {
		if word.len() >= 4 && wordiness(text[max(0, word.start-1):word.end]) >= 2*word.len() {
			return false
		}
	}
	return true
}

// isHex reports whether part is hex, perhaps with a short label as in 0x…, g… or py312h….
func isHex(part []byte) bool {
	longest := 0
	for piece := range hexDigit.pieces(part) {
		longest = max(longest, piece.len())
	}
	if longest < 16 {
		return longest >= 4 && len(part)-longest <= len(part)/8 && (!upper.some(part) || !lower.some(part))
	}
	return longest >= len(part)/2
}

// isInPath reports whether the piece is part of a path, a URL or a file name.
func (s *scanner) isInPath(piece span) bool {
	text := s.text[piece.start:piece.end]
	if at(s.text, piece.end) == '.' {
		extension := s.text[piece.end+1 : alnum.skip(s.text, piece.end+1)]
		if len(extension) >= 1 && len(extension) <= len("example") && !upper.some(extension) {
			return true
		}
	}
	before := at(s.text, piece.start-1)
	if before == '\\' || at(s.text, piece.end) == '\\' && !oneOf(at(s.text, piece.end+1), `nrt"'\/u`) && !isLineEnd(at(s.text, piece.end+1)) {
		return true
	}
	if !contains(text, "/") {
		return false
	}
	if oneOf(before, ".~@") || before == ':' && (hasPrefix(text, "//") || at(text, digit.skip(text, 0)) == '/' && digit.has(text[0])) {
		return true
	}
	// Some folder is a plain word. In longer base64 that happens by chance.
	const longestPath = 300
	for word := range alnum.pieces(text[:min(len(text), longestPath)]) {
		name := text[word.start:word.end]
		if len(text) < longestPath && (at(text, word.start-1) == '/' || at(text, word.end) == '/') && !contains(text, "+") &&
			(isWord(name) && (len(name) > 3 || word.start <= 1) || hasPrefix(text, "/tmp/", "/nix/", "/Users/")) {
			return true
		}
	}
	return false
}

// isPublic reports whether the piece is random by nature and no secret: a checksum, a symbol, a public key, an id.
func (s *scanner) isPublic(piece span) bool {
	text := s.text[piece.start:piece.end]
	before := lineBefore(s.text, piece.start, len("sha256 = \"sha256-"))
	switch {
	case s.inPublicBlock(piece.start),
		hasPrefix(text, "sha1-", "sha256-", "sha384-", "sha512-", "md5-", "blake3-"),
		hasSuffix(before, "base64,", "$", "?", "@"),
		hasSuffix(before, "#") && len(lastWord(before)) > len("https:"),    // the fragment of a URL
		hasPrefix(text, "_Z", "__Z", "_RN", "__RN", "_RI", "__RI"),         // C++ and Rust symbols
		hasPrefix(text, "AAAAB3Nza", "AAAAC3Nza", "AAAAE2VjZ", "AAAAGnNr"), // SSH public keys
		hasPrefix(text, encodedCertificate, "LS0tLS1CRUdJTiBQVUJM"),        // a certificate or public key, encoded again
		hasPrefix(text, "pk_live_", "pk_test_", "age1", "bafy", "bafk"),
		len(text) == 46 && hasPrefix(text, "Qm"), // IPFS
		hasAlphabet(text):
		return true
	}
	kind := s.nameBefore(piece.start)
	return kind == digestName || kind == publicName
}

// encodedCertificate is how the base64 of a certificate in PEM starts.
const encodedCertificate = "LS0tLS1CRUdJTiBDRVJU"

// hasAlphabet recognises the digit tables of encoders.
func hasAlphabet(text []byte) bool {
	return contains(text, "abcdefghijk", "ABCDEFGH") || string(text) == "0123456789abcdef"
}
