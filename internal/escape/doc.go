// Package escape writes any text into Python, shell, Markdown and a terminal so that it stays text.
package escape
