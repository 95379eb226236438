package check

import (
	"regexp"
	"slices"
	"testing"

	"github.com/claudevet/claudevet/check/internal/rules"
	"github.com/claudevet/claudevet/internal/testrepo"
)

func TestARuleThatPanicsFailsTheCheckByName(t *testing.T) {
	all := rules.All
	t.Cleanup(func() { rules.All = all })
	rules.All = append(slices.Clone(all), &rules.Rule{ID: "fragile", Check: func(p *rules.Pass) { _ = p.Documents[0] }})
	for name, atHead := range map[string]string{"on both sides": "", "at the base alone": "Be brief.\n"} {
		t.Run(name, func(t *testing.T) {
			repo := testrepo.New(t, "-- main.go --\n")
			repo.Commit()
			repo.UseHome()
			if atHead != "" {
				repo.Write("CLAUDE.md", atHead)
			}
			s, err := openSession(t.Context(), Options{Dir: repo.Dir, Base: "HEAD"})
			if err != nil {
				t.Fatal(err)
			}
			defer s.Close()
			want := regexp.MustCompile(`the rule fragile crashed at judge_test.go:\d+: runtime error: index out of range`)
			if err := s.Judge(t.Context()); err == nil || !want.MatchString(err.Error()) {
				t.Errorf("got %v", err)
			}
		})
	}
}
