// Testing this package compiles the parts of the standard library that most tests need.
package seed

import (
	_ "encoding/json"
	_ "os/exec"
	_ "testing"
)
