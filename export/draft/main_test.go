package draft_test

import (
	"testing"

	"rea/internal/testenv"
)

func TestMain(m *testing.M) {
	testenv.SeedProperties()
	m.Run()
}
