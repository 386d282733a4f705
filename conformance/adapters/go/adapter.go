// Adapter for Go's net/url. The argument names the entry point.
package main

import (
	"bufio"
	"encoding/hex"
	"fmt"
	"log"
	"math"
	"net/url"
	"os"
	"runtime"
	"strings"
)

type entryPoint struct {
	decode func(string) (string, error)
	// The bytes that the parser around the decoder takes for itself.
	syntax string
}

var entryPoints = map[string]entryPoint{
	"PathUnescape":  {decode: url.PathUnescape},
	"QueryUnescape": {decode: url.QueryUnescape},
	"ParseQuery":    {decode: formValue, syntax: "&;"},
}

func formValue(input string) (string, error) {
	values, err := url.ParseQuery("k=" + input)
	return values.Get("k"), err
}

func (entry entryPoint) reply(input, charset string) string {
	if (charset != "-" && charset != "utf-8") || strings.ContainsAny(input, entry.syntax) {
		return "unsupported"
	}
	output, err := entry.decode(input)
	if err != nil {
		return "error\t" + err.Error()
	}
	return "ok\t" + hex.EncodeToString([]byte(output))
}

func main() {
	name := os.Args[1]
	entry, known := entryPoints[name]
	if !known {
		log.Fatalf("no entry point is named %q", name)
	}
	fmt.Printf("ready\tGo %s\t%s\n", name, strings.TrimPrefix(runtime.Version(), "go"))
	requests := bufio.NewScanner(os.Stdin)
	requests.Buffer(nil, math.MaxInt)
	for requests.Scan() {
		fields := strings.Split(requests.Text(), "\t")
		input, err := hex.DecodeString(fields[1])
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s\t%s\n", fields[0], entry.reply(string(input), fields[2]))
	}
	if err := requests.Err(); err != nil {
		log.Fatal(err)
	}
}
