package tools

import (
	"fmt"
	"net/http"

	"rea/computer/internal/wire"
	"rea/internal/desktop/action"
	"rea/internal/desktop/screen"
)

// Extension is agentenv's name for the basic tools. Its params hold a driver's platform.
const Extension = "urn:agentenv:computer/v1"

// Advertised lists the tools for a card.
func Advertised() []wire.Tool {
	var advertised []wire.Tool
	for _, tool := range screen.Tools() {
		advertised = append(advertised, wire.Tool{Name: tool.Name, Description: tool.Description, InputSchema: tool.Schema})
	}
	return advertised
}

// Extensions declares the groups of tools, and their limits, for a card.
func Extensions() []wire.Extension {
	return []wire.Extension{
		{URI: Extension, Params: map[string]any{
			"buttons": action.Buttons, "keys": "all", "delivery": "foreground",
			"max_click_count": action.MaxClicks, "max_text_length": action.MaxText, "max_wait_ms": action.MaxWaitMS,
			"max_drag_points": action.MaxDragPoints, "max_duration_ms": action.MaxHoldMS,
			"max_key_repeat": action.MaxRepeat, "max_scroll_amount": action.MaxRepeat,
			"platform": map[string]string{"os": "linux", "display": "x11"},
		}},
		{URI: "urn:agentenv:computer-pointer/v1", Params: map[string]any{"buttons": action.Buttons, "kinds": []string{"foreground"}}},
		{URI: "urn:agentenv:computer-keyboard/v1", Methods: []wire.Method{
			{Name: "get", Verb: http.MethodGet, Answer: keyboardSettings},
			{Name: "set", Verb: http.MethodPost, Answer: keyboardSettings},
		}},
	}
}

// keyboardSettings gives the driver's settings, and refuses any other.
func keyboardSettings(wanted map[string]any) (any, error) {
	fixed := map[string]any{"tap_hold_ms": 0.0, "type_delay_ms": 0.0, "max_hold_ms": float64(action.MaxHoldMS), "layout": "us"}
	for name, value := range wanted {
		if value != nil && value != fixed[name] {
			return nil, fmt.Errorf("this computer's %s cannot be changed", name)
		}
	}
	return fixed, nil
}
