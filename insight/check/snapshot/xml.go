package snapshot

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"strconv"
	"strings"

	"helioscope/platform/textfile"
)

// maxIncludes bounds the files that one file brings in, so that one which includes itself comes to an end.
const maxIncludes = 100

const includeNamespace = "http://www.w3.org/2001/XInclude"

// fault is a mistake in a file that would keep Solr from loading it.
type fault string

func (f fault) Error() string { return string(f) }

func faultf(format string, args ...any) error { return fault(fmt.Sprintf(format, args...)) }

// missingProperty is the name of a property that a setting needs, and that has no value.
type missingProperty string

func (p missingProperty) Error() string {
	return fmt.Sprintf("%s needs the property %s; give it with --property %[2]s=VALUE", configFile, string(p))
}

// element is an XML element, with the properties in it replaced. The methods that only read also take nil, for one that is absent.
type element struct {
	name       string
	attributes map[string]string
	text       string
	children   []*element
}

// xmlFiles reads the XML files of one configset.
type xmlFiles struct {
	read       func(name string) ([]byte, error)
	properties map[string]string
	// hasHiddenProperties is true if there can be others, so that a reference's default may not be what counts.
	hasHiddenProperties bool
	includes            int
}

func (f *xmlFiles) parse(name string) (*element, error) {
	content, err := f.read(name)
	if err != nil {
		return nil, err
	}
	decoder := textfile.NewXMLDecoder(content)
	document := new(element)
	open := []*element{document}
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, faultf("%s is not well formed: %.200s", name, err.Error())
		}
		parent := open[len(open)-1]
		switch token := token.(type) {
		case xml.Directive:
			if strings.Contains(string(token), "ENTITY") {
				return nil, fmt.Errorf("%s declares XML entities, which helio does not expand", name)
			}
		case xml.StartElement:
			child, err := f.start(name, token)
			if err != nil {
				return nil, err
			}
			parent.children = append(parent.children, child)
			open = append(open, child)
		case xml.CharData:
			parent.text += string(token)
		case xml.EndElement:
			parent.text = f.substitute(strings.TrimSpace(parent.text))
			open = open[:len(open)-1]
		}
	}
	if len(document.children) != 1 || strings.TrimSpace(document.text) != "" {
		return nil, faultf("%s is not well formed: it must be one XML element, with no text around it", name)
	}
	return document.children[0], nil
}

// start returns the element that a tag begins, or the root of the file that it includes.
func (f *xmlFiles) start(file string, tag xml.StartElement) (*element, error) {
	e := &element{name: tag.Name.Local, attributes: map[string]string{}}
	for _, attribute := range tag.Attr {
		e.attributes[attribute.Name.Local] = f.substitute(attribute.Value)
	}
	if tag.Name.Space != includeNamespace || e.name != "include" {
		return e, nil
	}
	f.includes++
	if f.includes > maxIncludes {
		return nil, fmt.Errorf("%s has over %d includes", file, maxIncludes)
	}
	href := e.attributes["href"]
	if e.attributes["xpointer"] != "" {
		return nil, fmt.Errorf("%s includes a part of %s by an xpointer, which helio does not follow", file, href)
	}
	return f.parse(path.Join(path.Dir(file), href))
}

var propertyReference = regexp.MustCompile(`\$\{([^}:]+)(:[^}]*)?\}`)

// substitute replaces ${name} and ${name:default}. One with no value stays, and is an error only where it is needed.
func (f *xmlFiles) substitute(text string) string {
	if !strings.Contains(text, "${") {
		return text
	}
	return propertyReference.ReplaceAllStringFunc(text, func(reference string) string {
		name, fallback, hasFallback := strings.Cut(reference[2:len(reference)-1], ":")
		value, isSet := f.properties[name]
		switch {
		case isSet:
			return value
		case hasFallback && !f.hasHiddenProperties:
			return fallback
		}
		return reference
	})
}

// all returns the children of a name.
func (e *element) all(name string) (found []*element) {
	if e == nil {
		return nil
	}
	for _, child := range e.children {
		if child.name == name {
			found = append(found, child)
		}
	}
	return found
}

// find follows a path of names, by the first child of each.
func (e *element) find(names ...string) *element {
	for _, name := range names {
		children := e.all(name)
		if children == nil {
			return nil
		}
		e = children[0]
	}
	return e
}

func (e *element) attribute(name string) string {
	if e == nil {
		return ""
	}
	return e.attributes[name]
}

func (e *element) value() string {
	if e == nil {
		return ""
	}
	return e.text
}

// isEnabled is false for an element that is absent or switched off.
func (e *element) isEnabled() bool {
	return e != nil && e.attribute("enable") != "false" && e.attribute("enabled") != "false"
}

// walk visits a plug-in's attributes and settings at every depth, as walkJSON does for the same plug-in in the Config API.
func (e *element) walk(key string, visit func(key, value string)) {
	for name, value := range e.attributes {
		if name != "name" {
			visit(name, value)
		}
	}
	if e.attributes["name"] != "" {
		key = e.attributes["name"]
	}
	if e.text != "" {
		visit(key, e.text)
	}
	for _, child := range e.children {
		child.walk(key, visit)
	}
}

// settings reads values that must be numbers or booleans, and keeps the first failure.
type settings struct{ failure error }

// isKnown is false for a value that is absent, or that depends on a property which has no value here.
func (s *settings) isKnown(text string) bool {
	reference := propertyReference.FindStringSubmatch(text)
	if reference != nil && s.failure == nil {
		s.failure = missingProperty(reference[1])
	}
	return reference == nil && text != ""
}

func (s *settings) number(name, text string, fallback int64) int64 {
	if !s.isKnown(text) {
		return fallback
	}
	value, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
	if err != nil && s.failure == nil {
		s.failure = faultf("%s in %s is %.40q, which is not a whole number", name, configFile, text)
	}
	return value
}

func (s *settings) flag(text string, fallback bool) bool {
	if !s.isKnown(text) {
		return fallback
	}
	return isTrue(text)
}
