package bundle

// Install is how the computer gets the application.
type Install struct {
	// Packages come from the distribution's archive, the application's own first.
	Packages []string `json:"packages"`
}
