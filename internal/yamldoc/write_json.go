package yamldoc

import (
	"bytes"
	"encoding/json"
	"strings"
)

// JSON writes a value as JSON with no spaces. Keys keep their order and numbers their spelling.
func (d *Doc) JSON(n *Node, what string) string {
	switch {
	case IsNull(n):
		return "null"
	case IsMap(n):
		var members []string
		for _, entry := range d.Entries(n, what) {
			members = append(members, jsonString(entry.Key)+":"+d.JSON(entry.Value, what))
		}
		return "{" + strings.Join(members, ",") + "}"
	case IsList(n):
		var items []string
		for _, item := range d.Items(n, what) {
			items = append(items, d.JSON(item, what))
		}
		return "[" + strings.Join(items, ",") + "]"
	}
	text, _ := d.Text(n, "a value in "+what)
	if IsBlock(n) {
		text = strings.TrimRight(text, "\n")
	}
	if n.ShortTag() == "!!str" || !json.Valid([]byte(text)) {
		return jsonString(text)
	}
	return text
}

// jsonString quotes text. It leaves <, > and & as they are, as providers do.
func jsonString(text string) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(out.String(), "\n")
}
