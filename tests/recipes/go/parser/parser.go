package parser

const STEPS = 1

func Checksum(sum int) int {
	for i := 0; i < STEPS*3000000; i++ {
		sum = (sum*31 + i) % 1000003
	}
	return sum
}
