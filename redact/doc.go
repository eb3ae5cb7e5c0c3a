// Package redact keeps a person out of what they share.
//
// A [Respeller] rewrites their host name, user@host and home, and any value
// they name, in text, archives, databases and metadata. It changes nothing
// else but the thumbnails that would show the old words, and
// reports what it saw but could not rewrite.
//
// A [Scanner] finds secrets and personal data in the same places. It changes
// nothing, and a secret's value never leaves it.
package redact
