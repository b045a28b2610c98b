// Package recovery is the one path from a redo point to the end of the WAL. A
// strategy only switches its parts:
//
//	where records come from    decoder → prefetcher          stock, lean-prefetch
//	                           ... in a process of their own  pipelined
//	                           ... in fewer, larger reads     combined-reads
//	                           only the unindexed tail        instant
//	who applies them           the startup process            stock
//	                           workers, split by page         parallel
//	                           whoever first reads the page   on-demand, instant
//	when the server opens      after redo and a checkpoint    stock
//	                           after the scan                 on-demand, instant
//
// The invariant that all of them keep is that nobody sees a page before it holds
// every record that the log has for it, and that no record is applied to a page
// again once somebody has. Stock keeps it by staying closed. The deferring
// strategies keep it in Backlog.Pin, and by allowing no checkpoint until the
// backlog is empty, so that a second crash starts from the same redo point.
package recovery
