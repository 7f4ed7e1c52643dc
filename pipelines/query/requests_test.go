package query

import "testing"

func TestWhichQueriesAreAboutRequests(t *testing.T) {
	for text, want := range map[string]bool{
		"qtime>500": true, "a (b OR path:/select)": true, "kind:(query OR update)": true, Join("a", "is_shard:false"): true,
		"": false, "cluster:shop level:WARN": false, "-kind:admin": false, "NOT kind:admin": false, `"qtime>500"`: false,
	} {
		got, err := Parse(text)
		if err != nil || got.AboutRequests() != want {
			t.Errorf("%q: got %v, %v", text, got.AboutRequests(), err)
		}
	}
}
