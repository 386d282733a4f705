// Go's net/url answers for rfc3986 and rfc3986-form.
package main

import (
	"bufio"
	"encoding/hex"
	"fmt"
	"net/url"
	"os"
	"runtime"
	"strings"
)

func main() {
	requests := bufio.NewScanner(os.Stdin)
	requests.Buffer(nil, 1<<30)
	for requests.Scan() {
		fields := strings.Split(requests.Text(), "\t")
		input, err := hex.DecodeString(fields[2])
		if err != nil {
			panic(err)
		}
		name, unescape := "PathUnescape", url.PathUnescape
		if fields[0] == "rfc3986-form" {
			name, unescape = "QueryUnescape", url.QueryUnescape
		}
		source := runtime.Version() + " url." + name
		if output, err := unescape(string(input)); err != nil {
			fmt.Printf("error\t\t%s\n", source)
		} else {
			fmt.Printf("ok\t%x\t%s\n", output, source)
		}
	}
}
