package enrich

import (
	"slices"
	"strings"
)

// secretEndings are the ends of the names whose values are secret, in lower case and without "-", "_" and ".".
// Each contains one of namedSecret's cues.
var secretEndings = []string{
	"password", "passwords", "passwordhash", "passwd", "pwd", "passphrase", "passcode", "storepass", "keypass", "secret", "secrets",
	"token", "jwt", "credential", "credentials", "authorization", "basicauth", "signature", "superdigest", "setuser",
	"cookie", "cookies", "jsessionid", "phpsessid",
	"apikey", "accesskey", "secretkey", "privatekey", "stopkey", "accountkey", "sharedkey", "masterkey", "encryptionkey", "signingkey",
	"authkey", "sessionkey", "subscriptionkey", "licensekey",
}

// secretEnding returns the one of secretEndings that a name has, or "". A number may follow it, as in "password2".
func secretEnding(name string) string {
	for name != "" && !isLetter(name[len(name)-1]) && isNameByte(name[len(name)-1]) {
		name = name[:len(name)-1]
	}
	if len(name) < 3 || !lastPairs[pairOf(name[len(name)-2:])] {
		return ""
	}
	var letters [16]byte
	from := len(letters)
	for i := len(name) - 1; i >= 0 && from > 0 && isNameByte(name[i]); i-- {
		if isLetter(name[i]) {
			from--
			letters[from] = name[i] | 0x20
		}
	}
	for _, ending := range secretEndings {
		if string(letters[len(letters)-len(ending):]) == ending {
			return ending
		}
	}
	return ""
}

// lastPairs marks the last two letters of each of secretEndings, so that most names need no comparison.
var lastPairs = func() (known [pairMask + 1]bool) {
	for _, ending := range secretEndings {
		known[pairOf(ending[len(ending)-2:])] = true
	}
	return known
}()

// endsInPass is true of "pass", "db_pass" and "dbPass", and not of "bypass".
func endsInPass(name string) bool {
	at := len(name) - len("pass")
	return at >= 0 && hasPrefixFold(name[at:], "pass") && (at == 0 || !isLetter(name[at-1]) || name[at:] == "Pass")
}

// isSecretKey tells whether the value of a field or of a JSON key is secret.
func isSecretKey(name string) bool { return secretEnding(name) != "" || endsInPass(name) }

// isSecretOption is true of "--password", whose value is the next argument.
func isSecretOption(word string) bool {
	return strings.HasPrefix(word, "-") && skipWhile(word, 0, isNameByte) == len(word) && isSecretKey(word)
}

// secretName is a name in a text, whose value is secret.
type secretName struct {
	span
	ending string
	// before is the byte in front of it, or a space.
	before   byte
	isOption bool
}

// nameAround returns the name that has a cue at a position, and whether its value is secret.
func nameAround(text string, at int) (secretName, bool) {
	const maxAfterCue, maxBeforeCue = 24, 200
	name := secretName{span: span{at, skipWhile(upTo(text, at, maxAfterCue), at, isNameByte)}, before: ' '}
	name.ending = secretEnding(text[:name.to])
	isSignedURL := at > 0 && standsAt(text, at-1, "&sig=", "?sig=", ";sig=")
	if name.ending == "" && !isSignedURL && !endsInPass(text[:name.to]) {
		return name, false
	}
	for name.from > max(0, at-maxBeforeCue) && isNameByte(text[name.from-1]) {
		name.from--
	}
	if name.from > 0 {
		name.before = text[name.from-1]
	}
	// In a request's parameters, "-token:x" is a query's clause.
	name.isOption = text[name.from] == '-' && (isSpace(name.before) || strings.IndexByte(`"'[,`, name.before) >= 0)
	return name, true
}

// namedSecret finds the value of a name: in parameters, properties, headers, JSON, XML and command lines.
func namedSecret(text string, at int) span {
	name, isSecret := nameAround(text, at)
	if !isSecret {
		return span{}
	}
	afterQuote := name.to + len(quoteAt(text, name.to))
	separator := skipBlanks(text, afterQuote)
	afterEquals := skipOne(text, separator, "=>", "=", "%3d", "%253d")
	afterColon := skipOne(text, separator, ":", "%3a", "%253a")
	isQuoted := afterQuote > name.to
	switch {
	case afterEquals > separator && separator == name.to && !standsAt(text, separator, "=>"):
		// An empty parameter must not take the next word for its value.
		return valueAt(text, afterEquals, name.valueSyntax())
	case afterEquals > separator:
		return valueAt(text, skipBlanks(text, afterEquals), name.valueSyntax())
	case afterColon > separator && isQuoted:
		return valueAt(text, skipBlanks(text, skipWhile(text, afterColon, isSpace)), jsonValue)
	case afterColon > separator && name.ending == "" && standsAt(text, afterColon, " ") && name.to-name.from == len("pass"):
		// As in "second pass: 3".
		return span{}
	case afterColon > separator && strings.HasPrefix(name.ending, "cookie") && (isSpace(name.before) || standsAt(text, afterColon, " ")):
		return valueAt(text, skipBlanks(text, afterColon), cookieList)
	case afterColon > separator:
		return valueAt(text, skipBlanks(text, afterColon), plainValue)
	case name.isOption:
		return nextArgument(text, afterQuote)
	case name.before == '<' || name.before == ':' && isInOpeningTag(text, name.from):
		return elementValue(text, afterQuote)
	case isQuoted || standsAt(text, name.to, "</"):
		return pairedValue(text, name, afterQuote)
	case name.ending == "password" && separator > name.to:
		return quotedWord(text, separator)
	}
	return span{}
}

func (n secretName) valueSyntax() valueSyntax {
	switch {
	case n.isOption:
		return argument
	case n.before == '&' || n.before == '?' || n.before == '{':
		return parameter
	case n.before == ';':
		return connectionSetting
	case strings.HasPrefix(n.ending, "cookie") && isSpace(n.before):
		return cookieList
	}
	return plainValue
}

// nextArgument finds the value in `--password x`, `[--password, x]` and `"--password","x"`.
func nextArgument(text string, at int) span {
	from := skipWhile(text, skipOne(text, at, ","), isSpace)
	from = skipWhile(text, skipOne(text, from, "\\\n"), isSpace)
	if from == at || standsAt(text, from+len(quoteAt(text, from)), "--") {
		return span{}
	}
	return valueAt(text, from, argument)
}

// quotedWord finds the value in "with password 'x'".
func quotedWord(text string, at int) span {
	quote := quoteAt(text, at)
	from := at + len(quote)
	if quote == "" || from == len(text) || isSpace(text[from]) || slices.Contains([]byte(",:}])"), text[from]) {
		return span{}
	}
	return span{from, quotedEnd(text, from, quote)}
}

const maxTagBytes = 300

// isInOpeningTag is true of the name in "<wsse:Password".
func isInOpeningTag(text string, at int) bool {
	before := strings.TrimRight(text[max(0, at-maxTagBytes):at-1], "abcdefghijklmnopqrstuvwxyz0123456789")
	return strings.HasSuffix(before, "<")
}

// pairedValue finds the value of a name that is itself the value of "name" or "key":
//
//	<str name="password">x</str>
//	<property name="password" value="x"/>
//	<name>password</name><value>x</value>
//	{"name": "password", "value": "x"}
func pairedValue(text string, name secretName, afterQuote int) span {
	label := strings.ToLower(strings.TrimRight(text[max(0, name.from-20):name.from], `"'\=:> `))
	if !strings.HasSuffix(label, "name") && !strings.HasSuffix(label, "key") {
		return span{}
	}
	if standsAt(text, afterQuote, "</") {
		next := skipWhile(text, skipOne(text, afterQuote, "</name>", "</key>"), isSpace)
		if !standsAt(text, next, "<value", "<string") {
			return span{}
		}
		return elementValue(text, next)
	}
	if !standsAt(text, afterQuote, ",") {
		return elementValue(text, afterQuote)
	}
	key := skipWhile(text, afterQuote+1, isSpace)
	quote := quoteAt(text, key)
	afterKey := skipOne(text, key, quote+"value"+quote+":")
	if afterKey == key {
		return span{}
	}
	return valueAt(text, skipBlanks(text, afterKey), jsonValue)
}

// elementValue finds the attribute "value" or the content of the XML element whose opening tag goes on at a position.
func elementValue(text string, at int) span {
	attributes, _, isTag := strings.Cut(upTo(text, at, maxTagBytes)[at:], ">")
	value := strings.Index(attributes, " value=")
	if value >= 0 {
		return valueAt(text, at+value+len(" value="), plainValue)
	}
	if !isTag || strings.HasSuffix(attributes, "/") {
		return span{}
	}
	content := at + len(attributes) + len(">")
	from := skipWhile(text, content, isSpace)
	data := skipOne(text, from, "<![cdata[")
	if data > from {
		return span{data, endBefore(text, data, "]]>")}
	}
	to := endBefore(text, from, "<")
	if from > content && !standsAt(text, to, "</") {
		// As in a command's usage, "--password <password> is needed".
		return span{}
	}
	return span{from, from + len(strings.TrimRight(text[from:to], " \t\r\n"))}
}
