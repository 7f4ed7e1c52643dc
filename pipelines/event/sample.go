package event

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"time"
)

// Sample is one value that collectd measured. Counters arrive as rates.
type Sample struct {
	Time           time.Time `json:"event_timestamp"`
	Cluster        string    `json:"cluster,omitempty"`
	Host           string    `json:"host"`
	Plugin         string    `json:"plugin"`
	PluginInstance string    `json:"plugin_instance,omitempty"`
	Type           string    `json:"type"`
	TypeInstance   string    `json:"type_instance,omitempty"`
	DSName         string    `json:"dsname"`
	Value          float64   `json:"value"`
}

// lastSecond is the end of the year 9999.
const lastSecond = 253402300799

// decodeSamples reads collectd's JSON, in which one object has several values.
func decodeSamples(raw []byte) ([]Sample, error) {
	var list struct {
		Values                      []*float64
		DSNames                     []string
		Time                        float64
		Cluster, Host, Plugin, Type string
		PluginInstance              string `json:"plugin_instance"`
		TypeInstance                string `json:"type_instance"`
		Meta                        struct{ Cluster string }
	}
	if err := json.Unmarshal(raw, &list); err != nil {
		return nil, fmt.Errorf("not a collectd sample: %w", err)
	}
	if len(list.Values) != len(list.DSNames) || len(list.Values) > MaxExtraFields {
		return nil, fmt.Errorf("a collectd sample needs one of dsnames for each of values, and at most %d", MaxExtraFields)
	}
	if list.Host == "" || list.Plugin == "" || list.Time <= 0 || list.Time > lastSecond || len(raw) > MaxValueBytes {
		return nil, errors.New("a collectd sample needs a host, a plugin and a time in seconds, within 8 KiB")
	}
	at := time.UnixMilli(int64(math.Round(list.Time * 1000))).UTC()
	samples := make([]Sample, 0, len(list.Values))
	for i, value := range list.Values {
		// collectd sends null for a value that it does not know, such as the first rate of a counter.
		if value != nil {
			samples = append(samples, Sample{
				Time: at, Cluster: cmp.Or(list.Cluster, list.Meta.Cluster), Host: list.Host,
				Plugin: list.Plugin, PluginInstance: list.PluginInstance, Type: list.Type, TypeInstance: list.TypeInstance,
				DSName: list.DSNames[i], Value: *value,
			})
		}
	}
	return samples, nil
}

// CollectdJSON is the sample as collectd would send it.
func (s *Sample) CollectdJSON() []byte {
	raw, _ := json.Marshal(map[string]any{
		"values": []float64{s.Value}, "dsnames": []string{s.DSName}, "time": float64(s.Time.UnixMilli()) / 1000, "cluster": s.Cluster,
		"host": s.Host, "plugin": s.Plugin, "plugin_instance": s.PluginInstance, "type": s.Type, "type_instance": s.TypeInstance,
	})
	return raw
}
