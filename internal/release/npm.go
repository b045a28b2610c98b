package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
)

//go:embed npm.md
var npmReadme []byte

// stageForNPM fills a package whose public folder a documentation site can serve as it is.
func stageForNPM(dir, site, commit string) error {
	served := filepath.Join(dir, "public", "walsim")
	if err := os.CopyFS(served, os.DirFS(site)); err != nil {
		return err
	}
	// The single file is the whole site again, and no figure uses it.
	if err := os.Remove(filepath.Join(served, "walsim.html")); err != nil {
		return err
	}
	if err := frameWithoutRedirect(served); err != nil {
		return err
	}
	version := "0.0.0"
	if commit != "" {
		version += "-g" + commit
	}
	manifest, err := json.MarshalIndent(map[string]string{
		"name": "walsim", "version": version, "description": "Live figures of PostgreSQL recovery, as static files to serve",
	}, "", "  ")
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(filepath.Join(dir, "package.json"), manifest, 0o644), os.WriteFile(filepath.Join(dir, "README.md"), npmReadme, 0o644))
}

// frameWithoutRedirect has embed.js load a copy of figure.html that is named figure.htm. The preview
// server of Docusaurus redirects any address that ends in .html, and drops the site's baseUrl as it does.
func frameWithoutRedirect(site string) error {
	page, pageErr := os.ReadFile(filepath.Join(site, "figure.html"))
	script, scriptErr := os.ReadFile(filepath.Join(site, "embed.js"))
	if err := errors.Join(pageErr, scriptErr); err != nil {
		return err
	}
	script = bytes.Replace(script, []byte(`"figure.html"`), []byte(`"figure.htm"`), 1)
	return errors.Join(os.WriteFile(filepath.Join(site, "figure.htm"), page, 0o644), os.WriteFile(filepath.Join(site, "embed.js"), script, 0o644))
}
