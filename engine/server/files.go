package server

import (
	"errors"
	"slices"

	"walsim/engine/format/page"
	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
	"walsim/engine/storage/relation"
)

// changeFiles logs a change and makes it. One that destroys anything waits for
// its record to be durable, which is write-ahead for files.
func (b *backend) changeFiles(change relation.Change) {
	s := b.server
	s.withCheckpointsDelayed(func() {
		end := b.Insert(change.Draft(&b.draft))
		if change.Kind != relation.Create {
			s.wal.Flush(end)
		}
		s.store.Apply(change)
	})
}

func (b *backend) CreateRelation(rel pg.Rel) {
	b.XID()
	// A file of this name may be left over from a transaction that a crash cut short.
	if b.server.store.Files.Open(rel.Fork(pg.MainFork)).Exists() {
		b.Truncate(rel, 0)
	}
	b.changeFiles(relation.Change{Kind: relation.Create, Rel: rel})
	b.created = append(b.created, rel)
}

func (b *backend) DropAtCommit(rel pg.Rel) {
	b.XID()
	b.dropped = append(b.dropped, rel)
}

func (b *backend) Truncate(rel pg.Rel, blocks pg.BlockNumber) {
	b.server.truncating++
	b.changeFiles(relation.Change{Kind: relation.Truncate, Rel: rel, Blocks: blocks, Forks: relation.AllForks})
	b.server.truncating--
}

func (b *backend) DropDatabase(database pg.OID) error {
	if b.server.config.HoldCheckpoints {
		return errors.New("dropping a database takes a checkpoint, and checkpoints are held")
	}
	if err := b.server.Checkpoint(); err != nil {
		return err
	}
	b.changeFiles(relation.Change{Kind: relation.DropDatabase, Rel: pg.Rel{Tablespace: pg.DefaultTablespace, Database: database}})
	return nil
}

func (b *backend) AppendDirect(fork pg.RelFork, first pg.BlockNumber, pages []*page.Page) {
	s, file := b.server, b.server.store.Files.Open(fork)
	for batch := range slices.Chunk(pages, wal.MaxBlocks-1) {
		s.wal.MakeRoom()
		s.withCheckpointsDelayed(func() {
			d := b.Draft(wal.RmgrXLOG, wal.OpImage)
			for i, p := range batch {
				d.Add(uint8(i), fork.Page(first+pg.BlockNumber(i)), p, wal.Standard|wal.ForceImage)
			}
			// No flush is needed first: until the commit, nothing can refer to these pages.
			b.Insert(d)
			for _, p := range batch {
				b.pool.SetChecksum(p, first)
				file.ExtendTo(first)
				if first < file.Blocks() {
					file.Write(first, (*[pg.BlockSize]byte)(p))
				} else {
					file.Append(p)
				}
				first++
			}
		})
	}
}
