package event

import (
	"reflect"
	"strings"
	"testing"
)

func TestTheCodecPointsToTheFieldsThatTheTableNames(t *testing.T) {
	var e Event
	pointers := map[string]any{"seq": &e.Seq, "is_shard": &e.IsShard, "truncated": &e.Truncated}
	for i, text := range e.texts() {
		pointers[TextFields[i]] = text
	}
	for i, number := range e.numbers() {
		pointers[NumberFields[i]] = number
	}
	value := reflect.ValueOf(&e).Elem()
	for _, named := range NamedFields {
		field := value.FieldByNameFunc(func(name string) bool { return strings.EqualFold(name, strings.ReplaceAll(named.Name, "_", "")) })
		if !field.IsValid() || field.Addr().Interface() != pointers[named.Name] {
			t.Errorf("the codec does not keep %s in the field of that name", named.Name)
		}
	}
	const timeAndExtra = 2
	if value.NumField() != len(NamedFields)+timeAndExtra {
		t.Errorf("an event has %d fields, and the table %d", value.NumField(), len(NamedFields))
	}
}
