//go:build !js

package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

const singleFile = "walsim.html"

// assets are the files that the running page may ask boot.js for.
func (f files) assets() []string {
	others := []string{"index.html", cardName, "boot.js", "walsim.css", "offline.js", "embed.js", "figure.js", "figure.html", "example.html"}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(f)), func(name string) bool {
		return slices.Contains(others, name) || strings.HasPrefix(name, stillsDir)
	})
}

// offlineScript tells the service worker which files to keep from the start. The programs are not
// among them: boot.js names the one that it has loaded, and the others are kept when they are fetched.
func offlineScript(site files, build string) []byte {
	first := slices.DeleteFunc(site.assets(), func(name string) bool { return strings.HasSuffix(name, ".wasm.gzip") })
	first = append(first, "boot.js", "walsim.css")
	return []byte(strings.NewReplacer("$BUILD", build, "$FILES", strings.Join(first, " ")).Replace(string(site["offline.js"])))
}

// packedPage is index.html with the whole site inside it.
func packedPage(essayHTML []byte, site files) ([]byte, error) {
	page, err := fillIndex(slices.Concat([]byte("<style>"), site["walsim.css"], []byte("</style>")), essayHTML)
	if err != nil {
		return nil, err
	}
	var scripts []byte
	for _, name := range site.assets() {
		if name == "lab.wasm.gzip" || name == "essay.wasm.gzip" { // page.wasm.gzip has all of both
			continue
		}
		scripts = fmt.Appendf(scripts, `<script type="application/octet-stream" id="asset:%s">`, name)
		scripts = append(base64.StdEncoding.AppendEncode(scripts, site[name]), "</script>\n"...)
	}
	// A browser reads any line ending as a line feed before it checks the hash.
	boot := bytes.ReplaceAll(site["boot.js"], []byte("\r\n"), []byte("\n"))
	scripts = fmt.Appendf(scripts, "<script>%s</script>\n</body>", boot)

	policy, sum := []byte("script-src 'self'"), sha256.Sum256(boot)
	if !bytes.Contains(page, policy) || bytes.Contains(boot, []byte("</script")) {
		return nil, errors.New("boot.js cannot be put inside index.html")
	}
	page = bytes.Replace(page, policy, fmt.Appendf(nil, "script-src 'sha256-%s'", base64.StdEncoding.EncodeToString(sum[:])), 1)
	return bytes.Replace(page, []byte("</body>"), scripts, 1), nil
}
