# Our changes to Banana 1.5.1. Each replaces every occurrence of the old text in a file of its war.

# Banana would put a field's value, or Solr's reply, into the page as HTML.
- file: app/panels/terms/module.js
  old: 'item.series.label + '
  new: '_.escape(item.series.label) + '
- file: app/panels/terms/module.js
  old: 'var labelFormat = function(label, series){'
  new: 'var labelFormat = function(label, series){ label = _.escape(label);'
- file: app/panels/histogram/module.js
  old: '(item.series.info.alias || item.series.info.query)+'
  new: '_.escape(item.series.info.alias || item.series.info.query)+'
- file: index.html
  old: "ng-bind-html-unsafe='alert.text'"
  new: "ng-bind-html='alert.text'"

# Banana would run what stands in {{ }} in a saved dashboard, which may be a filter on a log's text.
- file: app/services/dashboard.js
  old: 'return renderTemplate(JSON.stringify(source_json), $routeParams);'
  new: 'return source_json;'

# Banana deletes a dashboard by a GET with stream.body, and does not say why a save has failed.
- file: vendor/solrjs/solr.js
  old: |-
    var url = '/update';
            var data = 'commit=true&wt=json&stream.body=
  new: |-
    return sjs.client.del('/update?id=' + encodeURIComponent(id), {}, successcb, errorcb);
     var url, data = '
- file: app/controllers/dashLoader.js
  old: "'Dashboard could not be saved to Solr'"
  new: '_.escape(result.error.msg)'

# Its axes are unreadable in a narrow panel, and in bytes.
- file: app/panels/histogram/module.js
  old: 'axisLabel: filterSrv.getTimeField(),'
  new: 'ticks: elem.width() / 100,'
- file: app/panels/histogram/module.js
  old: 'axisLabel: scope.panel.mode,'
  new: 'tickFormatter: function(v) { return v >= 1e9 ? v/1e9 + "G" : v >= 1e6 ? v/1e6 + "M" : v >= 1e3 ? v/1e3 + "k" : String(+v.toFixed(2)); },'
- file: index.html
  old: '<title>Banana 3</title>'
  new: '<title>Helioscope: Banana</title><link rel="icon" href="data:,"><style>td:first-child { white-space: nowrap }</style>'

# Banana would save a refusal as the export, and not say that an export has only the first rows. Without the mark, Excel
# takes UTF-8 for the system's code page.
- file: app/panels/table/module.js
  old: 'var blob; // the file to be written'
  new: |-
    var blob, asked = $scope.panel.exportSize || $scope.panel.size * $scope.panel.pages;
    		if (!response || response.error) {
    			$scope.panel.error = "Nothing was exported: " + (response ? response.error.msg : "Banana's server does not answer");
    			return false;
    		}
    		$scope.panel.error = $scope.hits > asked &&
    			"The export has the first " + asked + " of " + $scope.hits + " rows. For more, close this and raise its Number of Rows.";
- file: app/panels/table/module.js
  old: '[response.toString()], {type: "text/csv'
  new: '["\ufeff", response], {type: "text/csv'

# A chart of values would end at its limit of rows. See plotValues.
- file: app/panels/histogram/module.js
  old: "values_mode_query = '&fl='"
  new: "values_mode_query = '&chart=true&fl='"
- file: app/panels/histogram/module.js
  old: 'var entry_time, entries, entry_value;'
  new: 'var entry_time, entries, entry_value, weight; $scope.mean_of = results[index].mean_of;'
- file: app/panels/histogram/module.js
  old: 'entry_value = docs[k]['
  new: 'weight = docs[k].stands_for || 1; entry_value = docs[k]['
- file: app/panels/histogram/module.js
  old: 'entry_value = entries[j]['
  new: 'weight = entries[j].stands_for || 1; entry_value = entries[j]['
- file: app/panels/histogram/module.js
  old: 'hits += 1;'
  new: 'hits += weight;'
- file: app/panels/histogram/module.html
  old: '{{panel.mode}} per <strong>{{panel.interval}}'
  new: "{{mean_of && 'mean' || panel.mode}} per <strong>{{mean_of || panel.interval}}"

# A smooth line would leave out the zeros that were measured, and so join one burst to the next.
- file: app/panels/histogram/module.js
  old: 'if (scope.data[i].data[j][1] !== 0) {'
  new: "if (scope.data[i].data[j][1] !== 0 || scope.panel.mode === 'values' && scope.data[i].time_series._data[scope.data[i].data[j][0]] === 0) {"

# The panels that stay on offer are the ones whose requests the proxy allows, and whose output was checked.
- file: config.js
  old: 'panel_names: ['
  new: "panel_names: ['histogram', 'table', 'filtering', 'timepicker', 'text', 'hits', 'column', 'query', 'terms'], stock_panel_names: ["
