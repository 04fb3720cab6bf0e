package classify

import "strings"

func isHTML(text string) bool {
	return hasPrefixFold(text, "<!doctype") || hasPrefixFold(text, "<html")
}

func hasPrefixFold(text, lower string) bool {
	return len(text) >= len(lower) && text[0]|0x20 == lower[0]|0x20 && strings.EqualFold(text[:len(lower)], lower)
}

// html reads the words that a gateway's error document shows.
func (r *reader) html(html string) {
	for html != "" {
		tag, rest, _ := strings.Cut(html, ">")
		if hasPrefixFold(tag, "script") || hasPrefixFold(tag, "style") {
			_, html, _ = strings.Cut(rest, "</s")
			continue
		}
		var words string
		words, html, _ = strings.Cut(rest, "<")
		r.scan("", words)
	}
}

func htmlTitle(html string) string {
	_, title, _ := strings.Cut(html, "<title>")
	title, _, _ = strings.Cut(title, "<")
	return title
}
