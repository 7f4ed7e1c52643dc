package capacity

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
)

// maxHeaderRow is how far down a table its headings can be, below a title or remarks.
const maxHeaderRow = 50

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

// find is the column of a heading, or -1. A heading in another case will do if none matches exactly.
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

// splitRows returns the first rows that are not empty, with their cells trimmed.
func splitRows(text string, separator rune, maxRows int) (rows []row) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	reader.LazyQuotes = true
	reader.TrimLeadingSpace = separator != '\t'
	for len(rows) < maxRows {
		cells, err := reader.Read()
		if err != nil {
			break // With lazy quotes and any count of fields, the only error is the end of the text.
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

// findTable tries each separator, and takes the first row that names both columns as the header. If there is none, the error
// lists the headings of the row that looks most like one.
func findTable(text string, choice Choice) (table, error) {
	var likeliest row
	for _, separator := range ",;\t|" {
		for i, r := range splitRows(text, separator, maxHeaderRow) {
			if r.find(choice.X) >= 0 && r.find(choice.Y) >= 0 {
				return table{r, splitRows(text, separator, len(text))[i+1:], separator}, nil
			}
			if r.filled() > likeliest.filled() && !slices.ContainsFunc(r.cells, isNoHeading) {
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

// isNoHeading is true of a number, and of a cell that was split at the wrong separator.
func isNoHeading(cell string) bool {
	return isNumber(cell, ".") || isNumber(cell, ",") || strings.ContainsAny(cell, ";\t")
}

// filled counts the cells, without the empty ones with which a spreadsheet pads a title.
func (r row) filled() int {
	return len(slices.DeleteFunc(slices.Clone(r.cells), func(cell string) bool { return cell == "" }))
}

func noColumn(header row, flag, name string) error {
	return fmt.Errorf("it has no column %q; give %s one of: %.500s", name, flag, strings.Join(header.cells, ", "))
}

// filter drops comments, repeats of the header, and the rows that do not have the wanted values, as text or as numbers.
func (t *table) filter(where map[string]string) error {
	t.rows = slices.DeleteFunc(t.rows, func(r row) bool {
		return slices.Equal(r.cells, t.header.cells) || strings.HasPrefix(r.cells[0], "#")
	})
	for name, wanted := range where {
		column := t.header.find(name)
		if column < 0 {
			return noColumn(t.header, "--where", name)
		}
		wantedNumber, wantsNumber := parseNumber(wanted, ".")
		mark := cmp.Or(markOf(t.column(column)), ".")
		t.rows = slices.DeleteFunc(t.rows, func(r row) bool {
			value, valid := parseNumber(r.cell(column), mark)
			sameNumber := wantsNumber && valid && value == wantedNumber
			return r.cell(column) != wanted && !sameNumber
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

// decimalMark is the given mark, or else the one that a column's cells show, or that the whole table shows. It is "" if unknown.
func (t *table) decimalMark(column int, given string) string {
	mark := cmp.Or(given, markOf(t.column(column)))
	if mark != "" {
		return mark
	}
	var all []string
	for _, r := range t.rows {
		all = append(all, r.cells...)
	}
	mark = markOf(all)
	if mark == "" && t.separator == ',' {
		return "."
	}
	return mark
}

// read takes the numbers of the two chosen columns.
func (t *table) read(choice Choice) (Data, error) {
	headings := t.header.cells
	xColumn, yColumn := t.header.find(choice.X), t.header.find(choice.Y)
	data := Data{XName: headings[xColumn], YName: headings[yColumn]}
	for _, column := range []int{xColumn, yColumn} {
		if slices.Contains(headings[column+1:], headings[column]) {
			return data, fmt.Errorf("two columns are called %q; rename one", headings[column])
		}
	}
	// A total or a remark can follow the last row of numbers.
	end := len(t.rows)
	for end > 0 && strings.IndexAny(t.rows[end-1].cell(xColumn), "0123456789+-.,") != 0 {
		end--
	}
	footer := t.rows[end:]
	t.rows = t.rows[:end]
	xMark, yMark := t.decimalMark(xColumn, choice.Decimal), t.decimalMark(yColumn, choice.Decimal)
	var leftOut []row
	for _, r := range t.rows {
		if len(r.cells) > len(headings) && strings.Join(r.cells[len(headings):], "") != "" {
			return data, fmt.Errorf("line %d has more cells than there are headings; "+
				"quote the numbers that have commas, or separate with semicolons", r.line)
		}
		xCell, yCell := r.cell(xColumn), r.cell(yColumn)
		if isBlank(xCell) || isBlank(yCell) {
			leftOut = append(leftOut, r)
			continue
		}
		x, xErr := readNumber(xCell, xMark)
		y, yErr := readNumber(yCell, yMark)
		if err := cmp.Or(xErr, yErr); err != nil {
			return data, fmt.Errorf("line %d: %w", r.line, err)
		}
		data.X = append(data.X, x)
		data.Y = append(data.Y, y)
	}
	var lines []string
	for _, r := range append(leftOut, footer...) {
		lines = append(lines, fmt.Sprint(r.line))
	}
	if lines != nil {
		data.warn("Left out, as they lack a number for %s or %s: lines %.200s.", data.XName, data.YName, strings.Join(lines, ", "))
	}
	return data, nil
}
