package crc

func init() { fillTables() }

func update(sum uint32, p []byte) uint32 { return ^advance(^sum, p) }
