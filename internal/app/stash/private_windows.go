package stash

import "os"

// isPrivateDir has little to check: Windows gives each user a temp folder.
func isPrivateDir(dir string) bool {
	info, err := os.Lstat(dir)
	return err == nil && info.IsDir()
}
