//go:build unix && !linux

package child

// Only Linux lists a process's children in a file.
func shellJobs(int) []int { return nil }
