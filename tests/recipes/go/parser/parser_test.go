package parser

import "testing"

var sum int

func BenchmarkChecksum(b *testing.B) {
	for i := 0; i < b.N; i++ {
		sum = Checksum(sum)
	}
}
