package shape

import (
	"bytes"
	"strings"
)

// shapeJSON keeps the keys of a JSON parameter. It reads what Solr does, which needs no quotes around a key or a word.
func shapeJSON(text string) string {
	var shape []byte
	// keys has the key of each open object or array.
	keys, key := []string{""}, ""
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimLeft(text, " \t\r\n") {
		c := text[0]
		if strings.IndexByte("{}[],:", c) >= 0 {
			switch {
			case c == '{' || c == '[':
				keys = append(keys, key)
			case (c == '}' || c == ']') && len(keys) > 1:
				keys = keys[:len(keys)-1]
			case c == ',':
				key = keys[len(keys)-1]
			}
			shape, text = append(shape, c), text[1:]
			continue
		}
		var word string
		word, text = cutJSONWord(text)
		if strings.HasPrefix(strings.TrimLeft(text, " \t\r\n"), ":") {
			key, shape = word, append(shape, word...)
			continue
		}
		value := shapeJSONValue(key, word)
		if bytes.HasSuffix(shape, []byte("["+value+",")) || bytes.HasSuffix(shape, []byte(","+value+",")) {
			shape = shape[:len(shape)-1]
		} else {
			shape = append(shape, value...)
		}
	}
	return string(shape)
}

func cutJSONWord(text string) (word, rest string) {
	if text[0] == '"' || text[0] == '\'' {
		length := quotedLength(text)
		return unquote(text[:length]), text[length:]
	}
	end := strings.IndexAny(text, "{}[],: \t\r\n")
	if end < 0 {
		end = len(text)
	}
	return text[:end], text[end:]
}

func shapeJSONValue(key, value string) string {
	switch key {
	case "type", "field", "method", "df", "defType", "excludeTags":
		return value
	case "q", "fq", "query", "filter", "must", "should", "must_not":
		return shapeQuery(value, "", 1)
	case "sort", "fields", "fl", "qf":
		return shapeFunction(value)
	}
	open := strings.IndexByte(value, '(')
	if open > 0 && strings.HasSuffix(value, ")") && !strings.Contains(value[:open], " ") {
		return shapeFunction(value)
	}
	return "?"
}
