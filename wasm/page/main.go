// Command page is the program that the browser's main thread runs.
package main

import "walsim/web/app"

func main() { app.Main() }
