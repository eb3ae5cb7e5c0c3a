package grid

import "testing"

func TestFormulasHaveOneSpelling(t *testing.T) {
	for stored, want := range map[string]string{
		`=sum( 'Tax'!B2:B2 , 'My sheet'!A1 )`: `=SUM(Tax!B2,'My sheet'!A1)`,
		`=IF(A1="a b",TRUE(),false)`:          `=IF(A1="a b",TRUE,FALSE)`,
		`=_xlfn.xlookup(1,A:A,B:B)`:           `=_xlfn.XLOOKUP(1,A:A,B:B)`,
	} {
		if got := Formula(stored); got != want {
			t.Errorf("%s: got %s, want %s", stored, got, want)
		}
	}
}

func TestASharedFormulaMovesOnlyItsRelativeReferences(t *testing.T) {
	const stored, want = `SUM(A:A,1:1,$A1,A$1:B2,"A1",LOG10(5),Tax!C3)`, `SUM(B:B,3:3,$A3,B$1:C4,"A1",LOG10(5),Tax!D5)`
	if got := Shift(stored, 1, 2); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestANumberFormatIsKnownByWhatItDisplays(t *testing.T) {
	for _, c := range []struct {
		code   string
		number float64
		want   string
	}{
		{"#,##0.00", 999, "0.00"},
		{"#,##0.00", 1000, "#,##0.00"},
		{`[$€-407]#,##0_);[RED]\-0`, 5, "€0"},
		{`"€"0;[Red]\-0`, -5, "[red]-0"},
		{`0.0,," M"`, 5, "0.0,, M"},
		{`YYYY\-MM\-DD`, 5, "yyyy-mm-dd"},
		{"General", 5, ""},
	} {
		if got := parseCode(c.code).shownAs(c.number); got != c.want {
			t.Errorf("%s of %v: got %q, want %q", c.code, c.number, got, c.want)
		}
	}
}

func TestADayIsTheSameUnderBothEpochs(t *testing.T) {
	day := parseCode("d/m/yy")
	if a, b := new(Book).dateOf(45352, day), (&Book{From1904: true}).dateOf(43890, day); a != "2024-03-01" || b != a {
		t.Errorf("got %s and %s", a, b)
	}
}
