// Package guest names the account that an application runs under: in a private
// capture, in a bundle's computer, and so in all that is respelled for one.
package guest

// The account's home, login and host.
const (
	Home = "/home/user"
	User = "user"
	Host = "localhost"
)
