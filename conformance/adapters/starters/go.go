// unpercent check --profile rfc3986 -- go run go.go
package main

import (
	"bufio"
	"encoding/hex"
	"fmt"
	"net/url"
	"os"
	"strings"
)

func main() {
	fmt.Println("ready\tmy-decoder\t1.0")
	requests := bufio.NewScanner(os.Stdin)
	requests.Buffer(nil, 1<<30)
	for requests.Scan() {
		fields := strings.Split(requests.Text(), "\t")
		seq, charset := fields[0], fields[2]
		input, _ := hex.DecodeString(fields[1])
		output, err := url.PathUnescape(string(input)) // Replace this line with a call of your decoder.
		if charset != "-" && charset != "utf-8" {
			fmt.Printf("%s\tunsupported\n", seq)
		} else if err != nil {
			fmt.Printf("%s\terror\n", seq)
		} else {
			fmt.Printf("%s\tok\t%x\n", seq, output)
		}
	}
}
