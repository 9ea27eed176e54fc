// Package buffer allocates the memory for a whole output.
package buffer

// hugeFrom is where page faults start to cost more than copying the bytes in.
const hugeFrom = 2 << 20

// New returns an empty slice with room for size bytes. A large one gets huge
// pages where the system gives them on request.
func New(size int) []byte {
	data := make([]byte, size)
	if size >= hugeFrom {
		adviseHuge(data)
	}
	return data[:0]
}
