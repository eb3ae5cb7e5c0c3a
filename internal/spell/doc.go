// Package spell writes any text into Python, shell and Markdown so that it stays text.
package spell
