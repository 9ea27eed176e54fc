package redact

import (
	"bytes"
	"strings"
	"sync"
)

// A tool is a program, or a subcommand, that takes a secret in an argument whose name does not give it away.
// Each field is a list of words.
type tool struct {
	names    string
	password string // the flags and words that a password follows
	attached string // the same, but only when no space comes between
	pair     string // those that user:password or name=value follows
	last     string // those after which the last argument is a password
}

var tools = [...]tool{
	{names: "curl", pair: "-u -U --user --proxy-user", password: "-b --cookie --oauth2-bearer"},
	{names: "http https xh", pair: "-a --auth"},
	{names: "mysql mysqldump mysqladmin mysqlsh mariadb mariadb-dump", attached: "-p", password: "password"},
	{names: "7z 7za rar unrar", attached: "-p"},
	{names: "sshpass login mongo mongosh mongodump mongorestore mongoexport mongoimport twine cqlsh cypher-shell", password: "-p"},
	{names: "redis-cli valkey-cli", password: "-a AUTH auth"},
	{names: "sqlcmd bcp zip unzip ipmitool mosquitto_pub mosquitto_sub", password: "-P"},
	{names: "ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldappasswd add-generic-password add-internet-password", password: "-w"},
	{names: "openssl", password: "-k -K -hmac", last: "passwd"},
	{names: "ssh-keygen", password: "-N -P"},
	{names: "smbclient rpcclient lftp", pair: "-U -u --user"},
	{names: "htpasswd mosquitto_passwd", last: "-b -bc -cb -nb -bn -nbB -Bbn -bB -Bb -bnB -nbm -Bbc -cbB -bBc"},
	{names: "rabbitmqctl", last: "add_user change_password authenticate_user"},
	{names: "secret secrets secretsmanager", password: "--body -b --value --secret-string --data", pair: "--from-literal"},
	{names: "sqlplus expdp impdp"},
	{names: "echo printf"},
	// These only end the reach of the tool before them.
	{names: "ssh scp sftp rsync"},
}

func toolNamed(word []byte) (_ *tool, name string) {
	word = bytes.TrimRight(word, `,\`)
	base := bytes.TrimSuffix(word[bytes.LastIndexAny(word, `/\([=`)+1:], []byte(".exe"))
	if len(base) < 2 || contains(word, "://") {
		return nil, ""
	}
	if t := toolsByName()[string(base)]; t != nil {
		return t, string(base)
	}
	return nil, ""
}

var toolsByName = sync.OnceValue(func() map[string]*tool {
	byName := map[string]*tool{}
	for i := range tools {
		for name := range strings.FieldsSeq(tools[i].names) {
			byName[name] = &tools[i]
		}
	}
	return byName
})

// findCommand reads the rest of the line as a command, if the name of a tool ends at position end.
func (s *scanner) findCommand(name span) {
	end := name.end
	if hasPrefix(s.text[end:], ".exe") {
		end += len(".exe")
	}
	if name.start >= s.commandEnd && wordEnd.has(at(s.text, end)) && !nameByte.has(at(s.text, name.start-1)) {
		s.readCommands(name.start, "")
	}
}

// readCommands masks the passwords in the commands from position i to the end of the line.
// program is the tool whose arguments the line goes on with, if any.
func (s *scanner) readCommands(i int, program string) {
	s.commandEnd = lineEnd(s.text, i)
	text := s.text[:s.commandEnd]
	t, _ := toolNamed([]byte(program))
	var last assignment // the latest argument
	takesLast, arguments := false, 0
	for {
		for i < len(text) && (wordEnd.has(text[i]) || text[i] == ',' || text[i] == '\\' && quote.has(at(text, i+1))) {
			i++
		}
		word := span{i, wordEnd.find(text, i)}
		name := bytes.TrimSuffix(text[word.start:word.end], []byte(`\`))
		ends := word.start == len(text) || among(name, "| || && ; > >> 2>&1")
		// More arguments than any of these tools takes make a sentence about it.
		if ends && takesLast && last.value.start > 0 && arguments <= 3 {
			s.maskPassword(last)
		}
		if ends && among([]byte(program), "echo printf") && string(name) == "|" {
			s.maskPiped(last, text[word.end:min(len(text), word.end+maxJudged)])
		}
		if word.start == len(text) {
			break
		}
		i = word.end
		next, nextName := toolNamed(name)
		switch isEchoed := among([]byte(program), "echo printf"); {
		case ends:
			t, program, takesLast, last = nil, "", false, assignment{}
		case isEchoed || takesLast:
			if name := text[word.start:word.end]; !hasPrefix(name, "-") || len(name) > len("-stdin") {
				last, arguments = argumentAt(text, word.start), arguments+1
				i = max(i, last.end(text))
			}
			if isEchoed && next != nil && nextName != "secret" { // a script may echo a command
				t, program, i = next, nextName, word.end
			}
		case next != nil && (t == nil || nextName != "secret" || t.names == "echo printf"):
			if t, program = next, nextName; hasPrefix([]byte(t.names), "sqlplus") {
				s.findOraclePassword(s.pastFlags(i))
			}
		case string(name) == "<<<":
			s.maskPiped(argumentAt(text, blank.skip(text, i)), lineBefore(text, word.start, maxJudged))
		case t != nil:
			takesLast, arguments = among(name, t.last), 0
			i = max(i, s.maskFlagValue(t, word))
		}
		if hasSuffix(name, ";") {
			t, program, takesLast = nil, "", false
		}
	}
	if t == nil {
		return
	}
	line := lineBefore(text, len(text), maxJudged)
	item := bytes.Trim(line[layoutOf(line).body:], `"', `)
	isListed := !blank.some(item) && (layoutOf(line).item || hasSuffix(line, `",`, `',`))
	if isListed || hasSuffix(text, ` \`) {
		n := nest{kind: commandNest, program: program}
		if among(item, t.password) || among(item, t.pair) {
			n.flag = string(item)
		}
		s.open(n)
	}
}

// continueCommand reads a line that has more arguments of a command.
func (s *scanner) continueCommand(l layout) {
	n := s.nest
	s.nest = nest{}
	t, _ := toolNamed([]byte(n.program))
	switch argument := argumentAt(s.text, l.body); {
	case n.flag == "" || l.indent != n.indent:
	case among([]byte(n.flag), t.pair):
		s.maskPair(argument)
	case !isPortList(s.text[l.body:]):
		s.maskPassword(argument)
	}
	s.readCommands(l.body, n.program)
}

func (s *scanner) pastFlags(i int) int {
	for i = blank.skip(s.text, i); at(s.text, i) == '-'; {
		i = blank.skip(s.text, wordEnd.find(s.text, i))
	}
	return i
}

// argumentAt returns the argument whose first word starts at i, with the quote before it.
func argumentAt(text []byte, i int) assignment {
	if quote.has(at(text, i-1)) && !alnum.has(at(text, i-2)) {
		i--
	}
	return assignment{kind: passwordName, syntax: flagSyntax, name: span{i, i}, value: span{i, i}}
}

// end returns the end of an argument.
func (a assignment) end(text []byte) int {
	if a.readOpeningQuote(text) && a.quote != "" {
		return a.valueEnd(text)
	}
	return (blank | control).find(text, a.value.start)
}

// maskPiped masks what is sent to a command's input, if that command reads a secret from there.
func (s *scanner) maskPiped(input assignment, command []byte) {
	command, _, _ = bytes.Cut(command, []byte(" && "))
	switch {
	case input.value.start == 0:
	case contains(command, "chpasswd"):
		s.maskPair(input)
	case contains(command, "-stdin") && contains(command, "pass", "token", "secret", "key"),
		contains(command, "sudo -S", "--with-token", "-fd 0", " secret create", " secret set", " secret put", " secrets ", " login", "passwd", "kinit", "pass stdin", "passin stdin"):
		s.maskPassword(input)
	}
}

// maskFlagValue masks the value of a word if the tool takes a secret there, and returns the end of what it read.
func (s *scanner) maskFlagValue(t *tool, word span) int {
	flag := s.text[word.start:word.end]
	switch {
	case hasPrefix(flag, "--"):
		flag, _, _ = bytes.Cut(flag, []byte("="))
	case t.names == "curl" && len(flag) > 2 && flag[0] == '-' && hasSuffix(flag, "u") && letter.all(flag[1:]) && flag[1] != 'u': // -sSu
		flag = []byte("-u")
		word.start = word.end - len(flag)
	case hasPrefix(flag, "-") && !among(flag, t.password) && t.names != "openssl":
		flag = flag[:min(len(flag), len("-p"))]
	}
	flag = bytes.TrimSuffix(flag, []byte(`\`))
	isPair, isAttached := among(flag, t.pair), among(flag, t.attached)
	if !isPair && !isAttached && !among(flag, t.password) {
		return word.end
	}
	a := assignment{kind: passwordName, syntax: flagSyntax, name: span{word.start, word.start + len(flag)}}
	start := a.name.end
	if q := quoteAt(s.text, start); q != "" && at(s.text, start+len(q)) == ',' { // ["-u", "…"]
		start += len(q) + 1
	} else if at(s.text, start) == '=' && len(flag) > 2 {
		start++
	}
	a.value.start = blank.skip(s.text, start)
	value := s.text[a.value.start:max(a.value.start, a.end(s.text))]
	switch {
	case isAttached && a.value.start > a.name.end, len(value) == 0:
		return word.end
	case isPair:
		s.maskPair(a)
	case t.names == "curl" && among(flag, "-b --cookie") && !contains(value, "="): // a file
	case flag[0] != '-' && !isDistinct(value, named) && !quote.has(value[0]): // perhaps a sentence
	case isGenerated(value) || value[0] != '-' && !isPortList(value):
		s.maskPassword(a)
	default:
		return word.end
	}
	return a.value.start + len(value)
}

// maskPassword masks a value whose place leaves no doubt about its role.
func (s *scanner) maskPassword(a assignment) {
	if s.maskGenerated(a) || !a.readOpeningQuote(s.text) {
		return
	}
	if a.value.end = a.valueEnd(s.text); isPassword(s.text[a.value.start:a.value.end]) {
		s.maskWord(a)
	}
}

// maskPair masks the second half of user:password, user%password, user,password or name=value.
func (s *scanner) maskPair(a assignment) {
	whole := a
	if !whole.readOpeningQuote(s.text) {
		return
	}
	if whole.value.end = whole.valueEnd(s.text); whole.quote == "" {
		if end := a.generatedEnd(s.text); end > whole.value.end && isGenerated(s.text[a.value.start:end]) {
			whole.value.end = end
		}
	}
	pair := s.text[whole.value.start:whole.value.end]
	separator := bytes.IndexByte(pair, ':')
	if other := bytes.IndexAny(pair, "=%,"); separator < 0 || other >= 0 && other < separator && nameByte.all(pair[:other]) && pair[other] != '%' {
		separator = other
	}
	if separator < 0 {
		return
	}
	user, password := pair[:separator], pair[separator+1:]
	if len(password) == 0 && len(user) >= 16 && isToken(user) { // an API key as the user
		s.mask(span{whole.value.start, whole.value.start + len(user)}, named)
	}
	c := named
	if pair[separator] == '=' && classify(user) < secretName {
		c = suspected
	}
	if isPassword(bytes.Trim(password, `"'`)) {
		s.mask(span{whole.value.end - len(password), whole.value.end}, c)
	}
}

// isPortList recognises docker run --name mysql -p3306:3306.
func isPortList(value []byte) bool {
	digits := bytes.TrimSuffix(bytes.TrimSuffix(bytes.Trim(value, `"'`), []byte("/tcp")), []byte("/udp"))
	return len(bytes.Trim(digits, "0123456789:.,-")) == 0 && (len(digits) <= len("65535") || !digit.all(digits))
}

// findStrayPasswords masks the generated words in a command line that is about a secret, for the tools that no rule knows.
func (s *scanner) findStrayPasswords() {
	var previous []byte
	aboutSecret := false
	for i := blank.skip(s.text, 0); i < len(s.text); {
		end := (blank | control).find(s.text, i)
		word := bytes.Trim(s.text[i:end], `"'`)
		follows := among(previous, "-p -P -w")
		isID := bytes.IndexByte(word, '_') > 0 && lower.all(word[:bytes.IndexByte(word, '_')]) || hasPrefix(word, "-", "Test", "test")
		isPlain := 4*alnum.count(word) >= 3*len(word) && !contains(word, "=", "/", `\`, "[", "(", ":", ".")
		switch {
		case among(word, "| || && ;"):
			aboutSecret = false
		case (aboutSecret || follows) && len(word) >= 10 && isMixed(word) && isPlain && !isID && isSurelyGenerated(word):
			s.mask(span{0, len(word)}.shift(i+bytes.Index(s.text[i:end], word)), suspected)
		case nameByte.all(word) && !hasPrefix(word, "-") && (classify(word) >= secretName || among(word, "login auth secrets token credentials")):
			aboutSecret = true
		}
		previous, i = word, (blank|control).skip(s.text, end)
	}
}
