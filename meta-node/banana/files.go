package banana

import (
	"archive/zip"
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"strings"
	"testing/fstest"

	dashboards "helioscope/dashboards/banana"
	"helioscope/platform/service"
)

//go:embed all:dist
var built embed.FS

// patches are our changes to Banana 1.5.1.
var patches = []struct{ file, old, new string }{
	// It would put a field's value, or Solr's reply, into the page as HTML.
	{"app/panels/terms/module.js", "item.series.label + ", "_.escape(item.series.label) + "},
	{"app/panels/terms/module.js", "var labelFormat = function(label, series){", "var labelFormat = function(label, series){ label = _.escape(label);"},
	{"app/panels/histogram/module.js", "(item.series.info.alias || item.series.info.query)+", "_.escape(item.series.info.alias || item.series.info.query)+"},
	{"index.html", "ng-bind-html-unsafe='alert.text'", "ng-bind-html='alert.text'"},
	// It would run what stands in {{ }} in a saved dashboard, which may be a filter on a log's text.
	{"app/services/dashboard.js", "return renderTemplate(JSON.stringify(source_json), $routeParams);", "return source_json;"},
	// It deletes a dashboard by a GET with stream.body, and does not say why a save has failed.
	{"vendor/solrjs/solr.js", "var url = '/update';\n        var data = 'commit=true&wt=json&stream.body=", "return sjs.client.del('/update?id=' + encodeURIComponent(id), {}, successcb, errorcb);\n var url, data = '"},
	{"app/controllers/dashLoader.js", "'Dashboard could not be saved to Solr'", "_.escape(result.error.msg)"},
	// Its axes are unreadable in a narrow panel, and in bytes.
	{"app/panels/histogram/module.js", "axisLabel: filterSrv.getTimeField(),", "ticks: elem.width() / 100,"},
	{"app/panels/histogram/module.js", "axisLabel: scope.panel.mode,", `tickFormatter: function(v) { return v >= 1e9 ? v/1e9 + "G" : v >= 1e6 ? v/1e6 + "M" : v >= 1e3 ? v/1e3 + "k" : String(+v.toFixed(2)); },`},
	{"index.html", "<title>Banana 3</title>", `<title>Helioscope: Banana</title><link rel="icon" href="data:,"><style>td:first-child { white-space: nowrap }</style>`},
	// It would save a refusal as the export, and not say that an export has only the first rows. Without the mark, Excel
	// takes UTF-8 for the system's code page.
	{"app/panels/table/module.js", "var blob; // the file to be written",
		`var blob, asked = $scope.panel.exportSize || $scope.panel.size * $scope.panel.pages;
		if (!response || response.error) {
			$scope.panel.error = "Nothing was exported: " + (response ? response.error.msg : "Banana's server does not answer");
			return false;
		}
		$scope.panel.error = $scope.hits > asked &&
			"The export has the first " + asked + " of " + $scope.hits + " rows. For more, close this and raise its Number of Rows.";`},
	{"app/panels/table/module.js", `[response.toString()], {type: "text/csv`, `["\ufeff", response], {type: "text/csv`},
	// A chart of values would end at its limit of rows. See plotValues.
	{"app/panels/histogram/module.js", "values_mode_query = '&fl='", "values_mode_query = '&chart=true&fl='"},
	{"app/panels/histogram/module.js", "var entry_time, entries, entry_value;",
		"var entry_time, entries, entry_value, weight; $scope.mean_of = results[index].mean_of;"},
	{"app/panels/histogram/module.js", "entry_value = docs[k][", "weight = docs[k].stands_for || 1; entry_value = docs[k]["},
	{"app/panels/histogram/module.js", "entry_value = entries[j][", "weight = entries[j].stands_for || 1; entry_value = entries[j]["},
	{"app/panels/histogram/module.js", "hits += 1;", "hits += weight;"},
	{"app/panels/histogram/module.html", "{{panel.mode}} per <strong>{{panel.interval}}",
		"{{mean_of && 'mean' || panel.mode}} per <strong>{{mean_of || panel.interval}}"},
	// A smooth line would leave out the zeros that were measured, and so join one burst to the next.
	{"app/panels/histogram/module.js", "if (scope.data[i].data[j][1] !== 0) {",
		"if (scope.data[i].data[j][1] !== 0 || scope.panel.mode === 'values' && scope.data[i].time_series._data[scope.data[i].data[j][0]] === 0) {"},
	// The panels that stay on offer are the ones whose requests the proxy allows, and whose output was checked.
	{"config.js", "panel_names: [", "panel_names: ['histogram', 'table', 'filtering', 'timepicker', 'text', 'hits', 'column', 'query', 'terms'], stock_panel_names: ["},
}

// pageFiles is Banana's war, patched, with our dashboards in place of its own.
func pageFiles() (fs.FS, error) {
	war, err := service.Built(built, "dist/banana.war")
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(bytes.NewReader(war), int64(len(war)))
	if err != nil {
		return nil, err
	}
	files := fstest.MapFS{}
	add := func(from fs.FS, name, as string) {
		content, readErr := fs.ReadFile(from, name)
		files[as] = (&fstest.MapFile{Data: content})
		if err == nil {
			err = readErr
		}
	}
	for _, file := range archive.File {
		if !file.FileInfo().IsDir() && !strings.HasPrefix(file.Name, "app/dashboards/") && !strings.Contains(file.Name, "-INF/") {
			add(archive, file.Name, file.Name)
		}
	}
	ours, _ := fs.Glob(dashboards.Files, "*.json")
	for _, name := range ours {
		add(dashboards.Files, name, "app/dashboards/"+name)
	}
	add(dashboards.Files, "logs.json", "app/dashboards/default.json")
	for _, patch := range patches {
		file := files[patch.file]
		if file == nil || !bytes.Contains(file.Data, []byte(patch.old)) {
			return nil, fmt.Errorf("the patch for %q does not fit Banana's %s", patch.old, patch.file)
		}
		file.Data = bytes.ReplaceAll(file.Data, []byte(patch.old), []byte(patch.new))
	}
	return files, err
}
