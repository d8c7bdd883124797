// Testing this package compiles the parts of the standard library that most tests need.
package seed

import (
	_ "encoding/json"
	_ "net/http/httptest"
	_ "os/exec"
	_ "testing"
	_ "text/template"
)
