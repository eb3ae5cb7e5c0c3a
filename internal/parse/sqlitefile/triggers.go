package sqlitefile

// WithoutTriggers edits the copy with its triggers set aside: they are the
// file's own code, and would record an edit that the user never made. Their
// text goes back into the schema as data, and so is never run either.
func (c *Copy) WithoutTriggers(edit func() error) error {
	const (
		setAside = `PRAGMA temp_store = MEMORY; PRAGMA writable_schema = ON;
			CREATE TEMP TABLE rea_triggers AS SELECT * FROM main.sqlite_schema WHERE type = 'trigger';
			DELETE FROM main.sqlite_schema WHERE type = 'trigger';
			PRAGMA writable_schema = RESET`
		putBack = `PRAGMA writable_schema = ON;
			INSERT INTO main.sqlite_schema SELECT * FROM temp.rea_triggers;
			DROP TABLE temp.rea_triggers;
			PRAGMA writable_schema = RESET`
	)
	if _, err := c.DB.Exec(setAside); err != nil {
		return err
	}
	if err := edit(); err != nil {
		return err
	}
	_, err := c.DB.Exec(putBack)
	return err
}
