package wire

// Where things are, relative to a computer's address.
const (
	CardPath = "/.well-known/agent-env.json"
	MCPPath  = "/mcp"
	rpcPath  = "/agentenv"
)

// TokenVariable holds the bearer token that the data methods need, if it is set.
const TokenVariable = "AGENTENV_CONTROL_TOKEN"

const (
	methodGet   = "data/get"
	methodAdd   = "data/add"
	methodReset = "data/reset"
	// methodDigest is our own, which the card declares as digestExtension.
	methodDigest = "data/digest"
)

// digestExtension says that a computer answers data/digest.
const digestExtension = "urn:rea:digest/v1"

// A Card describes a computer. The top one is the screen driver's, and its child the application's.
type Card struct {
	Name            string       `json:"name"`
	ProtocolVersion string       `json:"protocolVersion"`
	URL             string       `json:"url"`
	Transport       string       `json:"preferredTransport"`
	Interfaces      []Interface  `json:"additionalInterfaces"`
	Capabilities    Capabilities `json:"capabilities"`
	Children        []Card       `json:"children_environments,omitempty"`
}

// An Interface is a further endpoint.
type Interface struct {
	URL       string `json:"url"`
	Transport string `json:"transport"`
}

// Capabilities are what a card's owner serves.
type Capabilities struct {
	Extensions []Extension `json:"extensions"`
	Tools      []Tool      `json:"tools"`
	Operations []string    `json:"operations"`
}

// A Tool advertises an MCP tool.
type Tool struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	InputSchema any    `json:"inputSchema,omitempty"`
}

// Params returns the params of one of the card's extensions, or nil.
func (c Card) Params(uri string) map[string]any {
	for _, extension := range c.Capabilities.Extensions {
		if extension.URI == uri {
			return extension.Params
		}
	}
	return nil
}

func newCard(name, url string, operations ...string) Card {
	return Card{
		Name: name, ProtocolVersion: "1.0", URL: url, Transport: "JSONRPC", Interfaces: []Interface{},
		Capabilities: Capabilities{Extensions: []Extension{}, Tools: []Tool{}, Operations: operations},
	}
}

// AppPath is where the application called name takes the data methods.
func AppPath(name string) string { return "/svc/" + name + rpcPath }
