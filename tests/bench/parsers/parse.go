// go/parser, which gofmt uses. The digest is of the scanner's tokens, with its automatic semicolons.
package main

import (
	"bufio"
	"crypto/sha1"
	"fmt"
	"go/parser"
	"go/scanner"
	"go/token"
	"os"
)

func main() {
	for paths := bufio.NewScanner(os.Stdin); paths.Scan(); {
		text, _ := os.ReadFile(paths.Text())
		files := token.NewFileSet()
		if _, err := parser.ParseFile(files, "", text, parser.ParseComments); err != nil {
			fmt.Printf("error %q\n", err)
			continue
		}
		var tokens scanner.Scanner
		tokens.Init(files.AddFile("", -1, len(text)), text, nil, 0)
		digest := sha1.New()
		for _, kind, word := tokens.Scan(); kind != token.EOF; _, kind, word = tokens.Scan() {
			fmt.Fprintln(digest, kind, word)
		}
		fmt.Printf("ok %x\n", digest.Sum(nil))
	}
}
