package cas

// Windows cannot sync a folder that is opened for reading; NTFS journals names.
func syncDir(string) error { return nil }
