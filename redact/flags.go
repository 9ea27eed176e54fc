package redact

import "bytes"

// A flagRole is what a program does with the value of a flag whose name does not give it away.
type flagRole uint8

const (
	harmlessFlag flagRole = iota
	pairFlag              // user:password
	passwordFlag
	attachedFlag // a password, but only when no space comes first
	cookieFlag
)

// flagLetters holds the first letter of every flag in roleOf.
const flagLetters = "uUpPabw"

// clusterLetters are the flags of curl that people join to its -u, as in -sSu.
const clusterLetters = "sSfLkviIGN"

func roleOf(program, flag string) flagRole {
	switch program + " " + flag {
	case "curl -u", "curl -U", "curl --user", "curl --proxy-user", "http -a", "https -a", "xh -a", "http --auth":
		return pairFlag
	case "curl -b":
		return cookieFlag
	case "mysql -p", "mysqldump -p", "mysqladmin -p", "mariadb -p", "mariadb-dump -p", "7z -p":
		return attachedFlag
	case "sshpass -p", "login -p", "redis-cli -a", "mongo -p", "mongosh -p", "mongodump -p", "mongorestore -p",
		"sqlcmd -P", "ldapsearch -w", "twine -p", "zip -P", "unzip -P":
		return passwordFlag
	}
	return harmlessFlag
}

// programNamed returns the program of roleOf that a word of a command line names. For ssh and the separators of
// the shell it returns a name with no such flags, which ends the reach of the program before.
func programNamed(word []byte) (program string, ok bool) {
	word = bytes.TrimRight(word, `,\`)
	name := bytes.TrimSuffix(word[bytes.LastIndexAny(word, `/\([=`)+1:], []byte(".exe"))
	switch string(name) {
	case "curl", "http", "https", "xh", "mysql", "mysqldump", "mysqladmin", "mariadb", "mariadb-dump", "7z", "sshpass", "login",
		"redis-cli", "mongo", "mongosh", "mongodump", "mongorestore", "sqlcmd", "ldapsearch", "twine", "zip", "unzip",
		"ssh", "scp", "sftp", "rsync", "|", "||", "&&", ";":
		return string(name), !contains(word, "://")
	}
	return "", hasSuffix(word, ";")
}

// A commandLine remembers which program the line names, up to a position. Each byte is read once.
type commandLine struct {
	read    int
	program string
	words   int
}

func (c *commandLine) advance(text []byte, to int) {
	unread := lineBefore(text, to, to-c.read)
	if len(unread) < to-c.read {
		*c = commandLine{}
	}
	c.read = to
	for word := range bytes.FieldsFuncSeq(unread, func(r rune) bool { return r < 0x80 && wordEnd.has(byte(r)) }) {
		c.words++
		if program, ok := programNamed(word); ok {
			c.program = program
		}
	}
}

// findFlagPassword masks the password of a flag such as curl's -u, given the position of that letter.
func (s *scanner) findFlagPassword(i int) {
	flag := span{i - 1, i + 1}
	if at(s.text, i-2) == '-' {
		flag = span{i - 2, (lower | joiner).skip(s.text[:min(len(s.text), i+len("proxy-users"))], i)}
	}
	clustered := s.text[i-1] != '-'
	if clustered {
		flag = span{letter.skipBack(s.text, i) - 1, i + 1}
	}
	if at(s.text, flag.start) != '-' || !wordEnd.has(at(s.text, flag.start-1)) || flag.start < s.flagged {
		return
	}
	s.command.advance(s.text, flag.start)
	program, name := s.command.program, string(s.text[flag.start:flag.end])
	if clustered {
		name = "-u"
	}
	continued := s.command.words == 0 && (name == "-u" || name == "--user") // curl \ stood on an earlier line
	if continued {
		program = "curl"
	}
	role := roleOf(program, name)
	if role == harmlessFlag {
		return
	}
	a := assignment{syntax: flagSyntax, name: flag}
	start := flag.end
	if q := quoteAt(s.text, start); q != "" && at(s.text, start+len(q)) == ',' { // ["-u", "…"]
		start += len(q) + 1
	} else if at(s.text, start) == '=' && flag.len() > 2 {
		start++
	}
	a.value.start = blank.skip(s.text, start)
	if role == attachedFlag && a.value.start > flag.end || !a.readOpeningQuote(s.text) {
		return
	}
	a.value.end = a.valueEnd(s.text)
	s.flagged = a.value.end
	value := s.text[a.value.start:a.value.end]
	switch {
	case role == pairFlag:
		s.maskPair(a.value, continued)
	case role == cookieFlag && !contains(value, "="), hasPrefix(value, "-"), isPortMapping(value):
	case isPassword(value):
		s.flagged = s.maskWord(a)
	}
}

func (s *scanner) maskPair(pair span, doubtful bool) {
	user, password, ok := bytes.Cut(s.text[pair.start:pair.end], []byte(":"))
	if !ok || doubtful && (digit.all(user) || bytes.Equal(user, password)) { // docker run's user:group
		return
	}
	if len(password) == 0 && len(user) >= 16 && isToken(user) { // an API key as the user
		s.mask(span{pair.start, pair.start + len(user)})
	}
	if isPassword(bytes.Trim(password, `"'`)) {
		s.mask(span{pair.end - len(password), pair.end})
	}
}

// isPortMapping recognises docker run --name mysql -p3306:3306.
func isPortMapping(value []byte) bool {
	return contains(value, ":") && len(bytes.Trim(value, "0123456789:.")) == 0
}
