//go:build !linux

package page

func newSlab(wanted int) []Page {
	const largest = 32 // a tab has no memory to spare
	return make([]Page, min(wanted, largest))
}
