package diagnose

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"helioscope/platform/render"
)

// Finding is one cause. Its texts name no time of day, so that they read the same in any zone.
type Finding struct {
	Cause   string `json:"cause"`
	Title   string `json:"title"`
	Summary string `json:"summary"`

	Cluster    string    `json:"cluster,omitempty"`
	Host       string    `json:"host,omitempty"`
	Node       string    `json:"node,omitempty"`
	Collection string    `json:"collection,omitempty"`
	Since      time.Time `json:"since"`
	Until      time.Time `json:"until"`
	// Times is how often it happened between those. The rest is of the longest time.
	Times int `json:"times"`

	Evidence []Fact `json:"evidence"`
	Symptoms []Fact `json:"symptoms,omitempty"`
	Advice   string `json:"advice"`

	when period
	// about tells apart the findings of one cause in one place.
	about string
	rule  *rule
}

// Fact is one thing that was seen.
type Fact struct {
	Text string    `json:"text"`
	Time time.Time `json:"time,omitzero"`
	// Quote is a line of a log, and Line its file and number.
	Quote string `json:"quote,omitempty"`
	Line  string `json:"line,omitempty"`
	// Link is a path on the console.
	Link string `json:"link,omitempty"`
}

// Where is its place, in words.
func (f *Finding) Where() string {
	places := []string{f.Cluster, f.Collection, f.Node}
	if f.Node == "" {
		places = append(places, f.Host)
	}
	return strings.Join(slices.DeleteFunc(places, func(place string) bool { return place == "" }), ", ")
}

// aftermath is how long a cause's effects can outlast it, or be seen before it is.
const aftermath = time.Minute

// explains is true of another finding that lies mostly within this one's time, and is not elsewhere.
func (f *Finding) explains(other *Finding) bool {
	agree := func(a, b string) bool { return a == "" || b == "" || a == b }
	during := f.when.widened(aftermath)
	return slices.Contains(f.rule.explains, other.Cause) && agree(f.Node, other.Node) && agree(f.Collection, other.Collection) && agree(f.Host, other.Host) &&
		during.overlaps(other.when) && during.shared(other.when) >= other.when.length()/2
}

// fold makes symptoms of the findings that another explains.
func fold(all []*Finding) []*Finding {
	folded := map[*Finding]bool{}
	for _, cause := range all {
		for _, effect := range all {
			if !folded[cause] && !folded[effect] && cause.explains(effect) {
				folded[effect] = true
				cause.Symptoms = slices.Concat(cause.Symptoms, []Fact{{Text: effect.Summary, Time: effect.Since, Link: effect.Evidence[0].Link}}, effect.Symptoms)
			}
		}
	}
	return slices.DeleteFunc(all, func(f *Finding) bool { return folded[f] })
}

// mergeRepeats keeps the first of the findings that differ only in their time.
func mergeRepeats(all []*Finding) (kept []*Finding) {
	first := map[[3]string]*Finding{}
	for _, f := range all {
		key := [3]string{f.Cause, f.Where(), f.about}
		same := first[key]
		if same != nil {
			whole := period{same.Since, same.Until}.joined(f.when)
			same.Since, same.Until, same.Times = whole.from, whole.to, same.Times+1
		} else {
			first[key], kept = f, append(kept, f)
		}
	}
	return kept
}

func lasting(length time.Duration) string {
	if length >= 10*time.Second {
		length = length.Round(time.Second)
	}
	return render.Millis(length.Milliseconds())
}

func millis(value float64) string { return render.Millis(int64(value + 0.5)) }

func counted(count float64, noun string) string {
	whole := int64(count + 0.5)
	if whole != 1 {
		return render.Count(whole) + " " + noun + "s"
	}
	return "1 " + noun
}

// listed names the first few.
func listed(names []string) string {
	const most = 6
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
