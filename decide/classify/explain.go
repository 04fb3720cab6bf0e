package classify

import (
	"fmt"
	"strings"
)

// explain tells a person what a verdict rests on. It quotes only the data files.
func (r *reader) explain(v verdict, c Classification) string {
	var parts []string
	if v.code != nil {
		parts = append(parts, fmt.Sprintf("%s's code %s", v.code.provider.names[0], v.code.text))
	} else {
		for _, anyOf := range v.rule.when {
			parts = append(parts, r.describe(anyOf)...)
		}
	}
	if c.Rule != v.kind.Rule {
		parts = append(parts, "the server's word on retrying")
	}
	switch r.status {
	case 0:
		parts = append(parts, "no response")
	case r.failure.Status:
		parts = append(parts, fmt.Sprintf("status %d", r.status))
	default:
		parts = append(parts, fmt.Sprintf("status %d inside the error", r.status))
	}
	text := strings.Join(parts, ", ")
	if c.Uncertain && v.rule != nil {
		if doubts := r.describe(*v.rule.doubtedBy); doubts != nil {
			text += ", but also " + strings.Join(doubts, ", ")
		}
	}
	return text
}

// describe names each of the clues that the failure shows, other than its status.
func (r *reader) describe(clues []*clue) (parts []string) {
	for _, c := range clues {
		if c.isStatus || !r.shows(c.id) {
			continue
		}
		text := strings.ReplaceAll(c.name, "-", " ")
		if match, ok := r.matches[c.id]; ok {
			text = fmt.Sprintf("%q", r.book.index.Spell(match))
		}
		if r.levels[c.id] == weakLevel {
			text += " (weak)"
		}
		parts = append(parts, text)
	}
	return parts
}
