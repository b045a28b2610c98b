// Package layers holds the test that imports run one way:
//
//	cmd, wasm → web → sim → engine
package layers
