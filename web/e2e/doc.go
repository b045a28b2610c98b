// Package e2e holds the tests that use the built site in a browser, as a person would.
package e2e
