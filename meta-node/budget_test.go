package metanode

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"helioscope/platform/cluster"
	"helioscope/platform/settings"
)

func onOneDisk(available, store, metrics uint64) *cluster.Cluster {
	used := map[string]uint64{"rabbitmq": 0, "store": store, "prometheus": metrics}
	return &cluster.Cluster{Volumes: []cluster.Volume{{Available: available, Used: used}}}
}

func TestTheDefaultSizesFitAnyDiskAndKeepTheHistoryThatFits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		room := uint64(1e9 * math.Pow(10, 4*random.Float64()))
		held := uint64(float64(room) * random.Float64())
		metrics := uint64(float64(held) * random.Float64())
		store := held - metrics
		b := budgetOf(onOneDisk(room-held, store, metrics), settings.Settings{})

		total := b.store + b.prometheus + 2*b.queue
		if total+min(1e9, room/4) > room || held < room/3 && total > room*3/4 {
			t.Fatalf("%+v leaves no reserve in %d bytes, of which %d are held", b, room, held)
		}
		fits := room-held > min(7e9, room*52/100)
		if fits && (b.store < store || b.prometheus < metrics) {
			t.Fatalf("%+v deletes some of %d and %d bytes, which fit in %d", b, store, metrics, room)
		}
	}
}

func TestTheSharesOfCommonDisks(t *testing.T) {
	for gigabytes, want := range map[uint64][3]uint64{10: {4350, 1450, 250}, 100: {51975, 17325, 2000}, 1000: {558225, 186075, 2000}} {
		b := budgetOf(onOneDisk(gigabytes*1e9, 0, 0), settings.Settings{})
		got := [3]uint64{b.store / 1e6, b.prometheus / 1e6, b.queue / 1e6}
		if got != want || b.warnings != nil {
			t.Errorf("%d GB: got %v MB and %v, want %v", gigabytes, got, b.warnings, want)
		}
	}
}

func TestSizesThatAreSetStayAsTheyAre(t *testing.T) {
	b := budgetOf(onOneDisk(100e9, 0, 0), settings.Settings{StoreMaxSize: 60e9, QueueSize: 1e9})
	if b.store != 60e9 || b.queue != 1e9 || b.prometheus != 11.3e9 || b.warnings != nil {
		t.Errorf("got %+v", b)
	}
	b = budgetOf(onOneDisk(10e9, 1e9, 9e9), settings.Settings{StoreMaxSize: 50e9})
	if b.store != 50e9 || b.prometheus != 9e9 || len(b.warnings) != 1 {
		t.Errorf("with more than the disk has: got %+v", b)
	}
}

func TestAStoreElsewhereTakesNoShareOfTheDisk(t *testing.T) {
	home := cluster.Volume{Available: 100e9, Used: map[string]uint64{"rabbitmq": 0, "prometheus": 0}}
	external := budgetOf(&cluster.Cluster{Volumes: []cluster.Volume{home}}, settings.Settings{})
	if external.store != 50e9 || external.prometheus != 69.3e9 {
		t.Errorf("an external store: got %+v", external)
	}
	own := cluster.Volume{Available: 1e9, Used: map[string]uint64{"store": 0}}
	mounted := budgetOf(&cluster.Cluster{Volumes: []cluster.Volume{home, own}}, settings.Settings{})
	if mounted.store != 650e6 || mounted.prometheus != 69.3e9 {
		t.Errorf("a store on its own disk: got %+v", mounted)
	}
}

func TestAnotherProgramsFilesCostNoHistory(t *testing.T) {
	meta := onOneDisk(600e6, 40e9, 10e9)
	meta.Volumes[0].Size = 100e9
	b := budgetOf(meta, settings.Settings{})
	if b.store != 40e9 || b.prometheus != 10e9 {
		t.Errorf("got %+v", b)
	}
}

func TestStatusSaysWhenTheLimitsWereMadeForLessRoom(t *testing.T) {
	m, meta, _ := define(t, nil)
	warning := staleBudget(t.Context(), m, meta)
	if warning != "" {
		t.Errorf("just after it was measured: %s", warning)
	}
	meta.Volumes[0].Available /= 3
	warning = staleBudget(t.Context(), m, meta)
	if !strings.Contains(warning, "`helio start meta`") {
		t.Errorf("got %q", warning)
	}
}
