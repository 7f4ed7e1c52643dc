package shape

import (
	"bytes"
	"strings"
)

// shapeJSON returns the shape of a JSON parameter, which keeps its keys. Like Solr, it needs no quotes around a key or a word.
func shapeJSON(text string) string {
	var shape []byte
	// keys has the key of each open object or array.
	keys, key := []string{""}, ""
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimLeft(text, spaces) {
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
			shape = append(shape, c)
			text = text[1:]
			continue
		}
		var word string
		word, text = cutWord(text, "{}[],:"+spaces)
		if strings.HasPrefix(strings.TrimLeft(text, spaces), ":") {
			key = word
			shape = append(shape, word...)
			continue
		}
		value := shapeJSONValue(key, word)
		// Equal neighbours in an array become one.
		if bytes.HasSuffix(shape, []byte("["+value+",")) || bytes.HasSuffix(shape, []byte(","+value+",")) {
			shape = shape[:len(shape)-1]
		} else {
			shape = append(shape, value...)
		}
	}
	return string(shape)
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
