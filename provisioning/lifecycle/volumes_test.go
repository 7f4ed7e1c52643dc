package lifecycle

import (
	"io"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"helioscope/platform/cluster"
	"helioscope/platform/progress"
	"helioscope/provisioning/runner/local"
)

func TestVolumesAreMeasuredAgainOnlyAfterALargeChange(t *testing.T) {
	home := cluster.Home{Dir: t.TempDir()}
	meta := &cluster.Cluster{Name: "meta", Role: cluster.Meta, Members: []cluster.Member{
		{Name: "store", Service: "store"}, {Name: "console", Service: "console"}, {Name: "prometheus", Service: "prometheus"},
	}}
	data := filepath.Join(local.MemberDir(home, "meta", "store"), "data")
	if err := os.MkdirAll(data, 0o700); err != nil {
		t.Fatal(err)
	}
	measure := func(storeBytes int) cluster.Volume {
		if err := os.WriteFile(filepath.Join(data, "index"), make([]byte, storeBytes), 0o600); err != nil {
			t.Fatal(err)
		}
		err := MeasureVolumes(t.Context(), meta, local.NewRunner(home, meta, progress.New(io.Discard)))
		if err != nil || len(meta.Volumes) != 1 {
			t.Fatalf("got %+v, %v", meta.Volumes, err)
		}
		return meta.Volumes[0]
	}
	first := measure(1 << 20)
	if len(first.Used) != 2 || first.Used["store"]>>20 != 1 || first.Used["prometheus"] != 0 || first.Size < first.Room() {
		t.Errorf("got %+v", first)
	}
	second := measure(2 << 20)
	if !reflect.DeepEqual(second, first) {
		t.Errorf("a megabyte changed %+v to %+v", first, second)
	}
	meta.Volumes[0].Available /= 2
	grown := measure(2 << 20)
	if grown.Used["store"]>>20 != 2 {
		t.Errorf("a disk of twice the size is still %+v", grown)
	}
}

func TestMembersOnAnotherFileSystemHaveAVolumeOfTheirOwn(t *testing.T) {
	members := []cluster.Member{{Name: "rabbitmq"}, {Name: "store"}, {Name: "prometheus"}}
	got, err := parseVolumes("7 200 100 1\n9 60 50 2\n7 200 100 3\n", members)
	want := []cluster.Volume{
		{Size: 200 << 10, Available: 100 << 10, Used: map[string]uint64{"rabbitmq": 1 << 10, "prometheus": 3 << 10}},
		{Size: 60 << 10, Available: 50 << 10, Used: map[string]uint64{"store": 2 << 10}},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := parseVolumes("7 200 100 1\n", members); err == nil {
		t.Error("output that was cut short passed")
	}
}
