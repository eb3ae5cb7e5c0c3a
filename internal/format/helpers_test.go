package format

import (
	"fmt"
	"strings"

	"rea/internal/content"
)

// outline spells a tree, one node to a line.
func outline(root *content.Node) string {
	var out strings.Builder
	var write func(node *content.Node, indent string)
	write = func(node *content.Node, indent string) {
		out.WriteString(indent + content.Spell(node.Name, node.Key))
		if node.Text != "" {
			fmt.Fprintf(&out, " %q", node.Text)
		}
		out.WriteString("\n")
		for _, c := range node.Children {
			write(c, indent+"  ")
		}
	}
	if root.Text != "" {
		fmt.Fprintf(&out, "%q\n", root.Text)
	}
	for _, c := range root.Children {
		write(c, "")
	}
	return out.String()
}
