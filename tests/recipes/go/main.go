package main

import (
	"app/parser"
	"os"
)

func main() {
	input, err := os.ReadFile(os.Args[1])
	if err != nil || parser.Checksum(int(input[0])) < 0 {
		os.Exit(1)
	}
}
