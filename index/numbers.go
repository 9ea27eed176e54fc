package index

import "iter"

// A numberFilter is a Bloom filter of an output's runs of digits. The index has
// no values, so this spares a search most of the blobs that it would have to read.
type numberFilter []byte

// newNumberFilter is wrong about one time in ten when every tenth byte starts a new number.
func newNumberFilter(textBytes int) numberFilter {
	const share, least, most = 16, 16, 256 << 10
	return make(numberFilter, min(max(textBytes/share, least), most))
}

func (f numberFilter) add(text string) {
	for bit := range f.bits(text) {
		f[bit/8] |= 1 << (bit % 8)
	}
}

// mayHave is false only if the output lacks one of the numbers in text.
func (f numberFilter) mayHave(text string) bool {
	for bit := range f.bits(text) {
		if f[bit/8]&(1<<(bit%8)) == 0 {
			return false
		}
	}
	return true
}

// bits yields two bits for each run of digits.
func (f numberFilter) bits(text string) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		const golden = 0x9e3779b97f4a7c15
		size := uint64(len(f)) * 8
		for i := 0; i < len(text) && size > 0; i++ {
			var hash uint64
			start := i
			for ; i < len(text) && text[i]-'0' < 10; i++ {
				hash = (hash ^ hash>>29 ^ uint64(text[i])) * golden
			}
			if i > start && (!yield(hash>>32*size>>32) || !yield(hash*golden>>32*size>>32)) {
				return
			}
		}
	}
}
