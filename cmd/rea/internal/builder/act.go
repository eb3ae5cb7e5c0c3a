package builder

import (
	"errors"

	"rea/internal/desktop/action"
	"rea/internal/fault"
)

func (m *machine) act(c *call, in actInput) (any, error) {
	name := in.text("action")
	fields, err := in.fields()
	if err != nil {
		return nil, err
	}
	if m.computer == nil && !m.capturing() && name != actScreenshot && name != string(action.Wait) {
		return nil, fault.Invalid("no application is open on this computer").WithHint("start_build_capture opens it")
	}
	d, err := m.screen(c)
	if err != nil {
		return nil, err
	}
	if name == actScreenshot {
		result, err := d.use(c, name, fields)
		return result.Structured, err
	}

	// The picture is taken here, once the screen has rested.
	wantsPicture := fields["screenshot"] == true
	delete(fields, "screenshot")
	result := map[string]any{}
	switch name {
	case actReset:
		result["summary"], err = m.reset(c, d)
	case actTypeSecret:
		result["summary"], err = m.typeSecret(c, d, in.text("secret"))
	default:
		result["summary"], err = m.input(c, d, name, fields)
	}
	if err != nil {
		return nil, err
	}
	if err = d.rest(c); err == nil && wantsPicture {
		result["frame"], err = d.look(c, nil)
	}
	if m.capturing() && m.take.ended() != nil {
		c.next, err = "The application has exited. stop_build_capture keeps what was captured.", nil
	}
	return result, err
}

func (m *machine) input(c *call, d *desk, name string, fields map[string]any) (summary string, err error) {
	if text, _ := fields["text"].(string); m.secrets.scanner().Mask(text) != text {
		return "", fault.Invalid("the text holds a build secret, and typed text is recorded").At("text").
			WithHint("use the action type_secret")
	}
	result, err := d.use(c, name, fields)
	if err == nil && m.atBundle() {
		m.witness.Acted(*result.Action)
	}
	return result.Summary, err
}

// atBundle reports whether the agent's input goes to a bundle's application.
func (m *machine) atBundle() bool { return m.computer != nil && !m.capturing() }

func (m *machine) reset(c *call, d *desk) (summary string, err error) {
	if !m.atBundle() {
		return "", fault.Invalid("a capture cannot be reset").At("action").
			WithHint("undo the mistake in the application, or begin again with stop_build_capture and start_build_capture")
	}
	if err := errors.Join(d.driver.Reset(), m.computer.Reset(c)); err != nil {
		return "", err
	}
	d.caller = d.driver.NewCaller()
	m.witness.WasReset()
	return "The application has started again on the seed", nil
}

func (m *machine) typeSecret(c *call, d *desk, handle string) (summary string, err error) {
	secret, err := m.secrets.named(handle)
	if err != nil {
		return "", err
	}
	typing := action.Action{Kind: action.Type, Text: secret.Value}
	if typing.Validate() != nil { // Its message would quote a character.
		return "", fault.Invalid("%s holds a character that cannot be typed", secret).WithHint("ask the user to mend its file")
	}
	if m.atBundle() {
		m.typedSecret = true
		m.witness.TypedSecret(secret.String())
		return "Typed " + secret.String(), d.driver.Do(c, typing)
	}
	m.take.typedSecret = true
	gap, err := m.take.session.TypeSecret(c, secret.Value)
	if gap {
		c.notes.add(`the witness has a gap in place of the secret, so a replay may fail; sign in before the checkpoint "seed"`)
	}
	return "Typed " + secret.String(), err
}
