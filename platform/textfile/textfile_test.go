package textfile

import "testing"

func TestDecode(t *testing.T) {
	for name, c := range map[string]struct{ saved, want string }{
		"empty":                 {"", ""},
		"one byte":              {"a", "a"},
		"UTF-8":                 {"größe", "größe"},
		"UTF-8 with a mark":     {"\xef\xbb\xbfgröße", "größe"},
		"UTF-16, little-endian": {"\xff\xfeg\x00\xf6\x00", "gö"},
		"UTF-16, big-endian":    {"\xfe\xff\x00g\x00\xf6", "gö"},
		"UTF-16, cut":           {"\xff\xfeg\x00\xf6", "g\ufffd"},
		"Latin-1 is kept":       {"gr\xf6\xdfe", "gr\xf6\xdfe"},
	} {
		got := Decode([]byte(c.saved))
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
