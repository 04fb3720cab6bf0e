package phrase

import (
	"errors"
	"fmt"
	"strings"
)

const gapText = "..."

// choice is a parsed pattern: alternatives, each of which is a sequence of parts.
type choice [][]part

// part is a word, or a choice in brackets. With neither it is a gap.
type part struct {
	word   *word
	choice choice
}

func (x *Index) parse(pattern string) (choice, error) {
	parsed, rest, err := x.parseChoice(pattern)
	if err == nil && rest != "" {
		err = fmt.Errorf("%q closes no bracket", rest[:1])
	}
	return parsed, err
}

// parseChoice reads alternatives up to a closing bracket or the end of the text.
func (x *Index) parseChoice(text string) (parsed choice, rest string, err error) {
	var sequence []part
	for {
		end := strings.IndexAny(text, "()[]|<")
		if end < 0 {
			end = len(text)
		}
		sequence = append(sequence, x.parseWords(text[:end])...)
		text = text[end:]
		if text == "" || text[0] == ')' || text[0] == ']' {
			return append(parsed, sequence), text, nil
		}
		if text[0] == '|' {
			parsed, sequence, text = append(parsed, sequence), nil, text[1:]
			continue
		}
		var inner choice
		inner, text, err = x.parseBrackets(text)
		if err != nil {
			return nil, "", err
		}
		sequence = append(sequence, part{choice: inner})
	}
}

// parseBrackets reads the (choice), [optional choice] or <synonym> that starts text.
func (x *Index) parseBrackets(text string) (inner choice, rest string, err error) {
	if text[0] == '<' {
		name, rest, closed := strings.Cut(text[1:], ">")
		if !closed || x.synonyms[name] == nil {
			return nil, "", fmt.Errorf("there is no synonym <%s>", name)
		}
		return x.synonyms[name], rest, nil
	}
	inner, rest, err = x.parseChoice(text[1:])
	if err != nil {
		return nil, "", err
	}
	closer := ")"
	if text[0] == '[' {
		closer, inner = "]", append(inner, nil)
	}
	rest, closed := strings.CutPrefix(rest, closer)
	if !closed {
		return nil, "", errors.New("a bracket is not closed")
	}
	return inner, rest, nil
}

// parseWords reads words and gaps.
func (x *Index) parseWords(text string) []part {
	var parts []part
	for i, words := range strings.Split(text, gapText) {
		if i > 0 {
			parts = append(parts, part{})
		}
		for _, w := range x.wordsOf(words) {
			if !w.isFiller {
				parts = append(parts, part{word: w})
			}
		}
	}
	return parts
}
