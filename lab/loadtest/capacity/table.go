package capacity

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	mostBytes = 8 << 20
	// headerWithin is how many rows can stand above the headings.
	headerWithin = 50
)

// Choice is what to take from a table.
type Choice struct {
	X, Y string
	// Where keeps the rows whose columns have these values.
	Where map[string]string
	// Decimal is "." or ",", for a table that does not show which it uses.
	Decimal string
}

type row struct {
	line  int
	cells []string
}

func (r row) cell(column int) string {
	if column < len(r.cells) {
		return r.cells[column]
	}
	return ""
}

func (r row) find(name string) int {
	exact := slices.Index(r.cells, name)
	if exact >= 0 {
		return exact
	}
	return slices.IndexFunc(r.cells, func(cell string) bool { return strings.EqualFold(cell, strings.TrimSpace(name)) })
}

type table struct {
	header    row
	rows      []row
	separator rune
}

// ReadCSV reads two columns of a table, however a spreadsheet has saved it.
func ReadCSV(in io.Reader, choice Choice) (Data, error) {
	content, err := io.ReadAll(io.LimitReader(transform.NewReader(in, unicode.BOMOverride(unicode.UTF8.NewDecoder())), mostBytes+1))
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(content))
	switch {
	case err != nil:
		return Data{}, err
	case strings.ContainsRune(text, 0):
		return Data{}, fmt.Errorf("it is not text; save the sheet as CSV in UTF-8")
	case len(content) > mostBytes:
		return Data{}, fmt.Errorf("it is over %d MiB; give one row for each measured setting, not one for each request", mostBytes>>20)
	}
	t, err := findTable(text, choice)
	if err != nil {
		return Data{}, err
	}
	if err := t.narrow(choice.Where); err != nil {
		return Data{}, err
	}
	return t.read(choice)
}

func splitRows(text string, separator rune, most int) (rows []row) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = separator, -1, true, separator != '\t'
	for len(rows) < most {
		cells, err := reader.Read()
		if err != nil {
			break // With lazy quotes and any count of fields, that is the end.
		}
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		line, _ := reader.FieldPos(0)
		if strings.Join(cells, "") != "" {
			rows = append(rows, row{line, cells})
		}
	}
	return rows
}

// findTable takes the first row that names both columns for the headings, whichever separator gives one.
func findTable(text string, choice Choice) (table, error) {
	var likeliest row
	for _, separator := range ",;\t|" {
		for i, r := range splitRows(text, separator, headerWithin) {
			if r.find(choice.X) >= 0 && r.find(choice.Y) >= 0 {
				return table{r, splitRows(text, separator, len(text))[i+1:], separator}, nil
			}
			if r.filled() > likeliest.filled() && !slices.ContainsFunc(r.cells, func(cell string) bool { return len(readings(cell)) > 0 }) && !strings.ContainsAny(strings.Join(r.cells, ""), ";\t") {
				likeliest = r
			}
		}
	}
	if likeliest.cells == nil {
		return table{}, fmt.Errorf("it has no row of headings; add one that names %q and %q", choice.X, choice.Y)
	}
	if likeliest.find(choice.X) < 0 {
		return table{}, noColumn(likeliest, "--x", choice.X)
	}
	return table{}, noColumn(likeliest, "--y", choice.Y)
}

// filled leaves out the empty cells with which a spreadsheet pads a title.
func (r row) filled() int {
	return len(slices.DeleteFunc(slices.Clone(r.cells), func(cell string) bool { return cell == "" }))
}

func noColumn(header row, flag, name string) error {
	return fmt.Errorf("it has no column %q; give %s one of: %.500s", name, flag, strings.Join(header.cells, ", "))
}

func (t *table) narrow(where map[string]string) error {
	t.rows = slices.DeleteFunc(t.rows, func(r row) bool { return slices.Equal(r.cells, t.header.cells) || strings.HasPrefix(r.cells[0], "#") })
	for name, wanted := range where {
		column := t.header.find(name)
		if column < 0 {
			return noColumn(t.header, "--where", name)
		}
		number, isNumber := parseNumber(wanted, ".")
		mark := cmp.Or(markOf(t.column(column)), ".")
		t.rows = slices.DeleteFunc(t.rows, func(r row) bool {
			value, valid := parseNumber(r.cell(column), mark)
			return r.cell(column) != wanted && (!isNumber || !valid || value != number)
		})
		if len(t.rows) == 0 {
			return fmt.Errorf("no row has %s=%s; check --where", name, wanted)
		}
	}
	return nil
}

func (t *table) column(column int) (cells []string) {
	for _, r := range t.rows {
		cells = append(cells, r.cell(column))
	}
	return cells
}

// decimalMark goes by a column's own cells, and then by the others'. It is "" if nothing tells.
func (t *table) decimalMark(column int, given string) string {
	mark := cmp.Or(given, markOf(t.column(column)))
	if mark != "" {
		return mark
	}
	var all []string
	for _, r := range t.rows {
		all = append(all, r.cells...)
	}
	return cmp.Or(markOf(all), map[rune]string{',': "."}[t.separator])
}

func (r row) number(column int, mark string) (float64, error) {
	cell := r.cell(column)
	values := readings(cell)
	if mark == "" && len(values) == 2 && values["."] != values[","] {
		return 0, fmt.Errorf(`line %d: %s can be %g or %g; give --decimal . or --decimal ,`, r.line, cell, values["."], values[","])
	}
	for own, value := range values {
		if mark == "" || own == mark {
			return value, nil
		}
	}
	return 0, fmt.Errorf("line %d: %.60q is not a number like the others; correct it, or remove the row", r.line, cell)
}

func (t *table) read(choice Choice) (Data, error) {
	xColumn, yColumn := t.header.find(choice.X), t.header.find(choice.Y)
	data := Data{XName: t.header.cells[xColumn], YName: t.header.cells[yColumn]}
	for _, column := range []int{xColumn, yColumn} {
		name := t.header.cells[column]
		if slices.Contains(t.header.cells[column+1:], name) {
			return data, fmt.Errorf("two columns are called %q; rename one", name)
		}
	}
	var leftOut []int
	// A total or a remark can follow the last row.
	for len(t.rows) > 0 && !strings.ContainsAny((t.rows[len(t.rows)-1].cell(xColumn) + " ")[:1], "0123456789+-.,") {
		leftOut, t.rows = append(leftOut, t.rows[len(t.rows)-1].line), t.rows[:len(t.rows)-1]
	}
	xMark, yMark := t.decimalMark(xColumn, choice.Decimal), t.decimalMark(yColumn, choice.Decimal)
	for _, r := range t.rows {
		if len(r.cells) > len(t.header.cells) && strings.Join(r.cells[len(t.header.cells):], "") != "" {
			return data, fmt.Errorf("line %d has more cells than there are headings; quote the numbers that have commas, or separate with semicolons", r.line)
		}
		if isBlank(r.cell(xColumn)) || isBlank(r.cell(yColumn)) {
			leftOut = append(leftOut, r.line)
			continue
		}
		x, xErr := r.number(xColumn, xMark)
		y, yErr := r.number(yColumn, yMark)
		if err := cmp.Or(xErr, yErr); err != nil {
			return data, err
		}
		data.X, data.Y = append(data.X, x), append(data.Y, y)
	}
	slices.Sort(leftOut)
	if leftOut != nil {
		data.Warnings = []string{fmt.Sprintf("Left out, as they lack a number for %s or %s: lines %.200s.", data.XName, data.YName, strings.ReplaceAll(strings.Trim(fmt.Sprint(leftOut), "[]"), " ", ", "))}
	}
	return data, nil
}

func isBlank(cell string) bool {
	return slices.Contains([]string{"", "-", "na", "n/a", "#n/a", "null", "nan"}, strings.ToLower(cell))
}
