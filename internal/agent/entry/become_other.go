//go:build !unix

package entry

import "errors"

// become is never needed here, as install writes no launcher on such a system.
func become([]string) error { return errors.ErrUnsupported }
