package cluster

import (
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func TestTheAdvisedCommandRestoresADamagedRecord(t *testing.T) {
	for _, file := range []string{"cluster.json", "secrets.json"} {
		for name, damage := range map[string]func(string) error{
			"truncated": func(path string) error { return os.Truncate(path, 9) },
			"emptied":   func(path string) error { return os.Truncate(path, 0) },
			"removed":   os.Remove,
		} {
			t.Run(file+" "+name, func(t *testing.T) {
				home := Home{Dir: t.TempDir()}
				saved := &Cluster{Name: "a", Role: Meta, Secrets: map[string]string{"token": "first"}}
				must(t, home.Save(saved))
				saved.Secrets["token"], saved.Nodes = "latest", 3
				must(t, home.Save(saved))
				path := filepath.Join(home.ClusterDir("a"), file)
				must(t, damage(path))

				_, err := home.List()
				wantError(t, err, "`cp -p ")
				must(t, exec.CommandContext(t.Context(), "sh", "-c", strings.Split(err.Error(), "`")[1]).Run())

				restored, err := home.Load("a")
				if err != nil || !reflect.DeepEqual(restored, saved) {
					t.Errorf("got %+v, %v", restored, err)
				}
				info, err := os.Stat(path)
				if err != nil || info.Mode() != 0o600 {
					t.Errorf("the restored file is %v, %v", info, err)
				}
			})
		}
	}
}
