//go:build e2e

// These tests do Helioscope's main job from end to end, on one real demo stack. They pass in any order, and each passes alone.
//
// There are two kinds. A test that needs the demo's Solr cluster runs by itself, and leaves a stack on which no alert fires.
// A test that begins with needsOnlyTheMetaNode runs after all of those, and may leave rejects, gaps and silent nodes in the store.
// e2e/faults has the tests that break a service of the meta node.
package e2e

import (
	"log"
	"sync"
	"testing"

	"helioscope/e2e/stack"
)

var demo *stack.Demo

var check, await = stack.Check, stack.Await

func TestMain(m *testing.M) {
	err := stack.WithDemo(func(started *stack.Demo) error {
		demo = started
		m.Run()
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
}

var metaNodeInUse sync.Mutex

// needsOnlyTheMetaNode lets a test run in the minute for which TestALostNodePages waits for its alert.
// Such tests still run one at a time, so that none searches while another makes a new day's collection.
func needsOnlyTheMetaNode(t *testing.T) {
	t.Parallel()
	metaNodeInUse.Lock()
	t.Cleanup(metaNodeInUse.Unlock)
}
