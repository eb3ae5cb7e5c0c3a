package wire

import (
	"io"
	"net/http"
)

// content answers verify.py's requests for a file's tree and for a guard's comparison.
func (s Server) content(w http.ResponseWriter, r *http.Request) {
	request, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodyBytes))
	var answer any
	if err == nil {
		answer, err = s.Content(r.Context(), request)
	}
	if err != nil {
		refuse(w, http.StatusBadRequest, "invalid_argument", err.Error())
		return
	}
	writeJSON(w, http.StatusOK, answer)
}
