//go:build !linux

package main

func expectMemory(int64) {}
