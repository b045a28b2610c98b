-- Every kind of heap and B-tree record, with each kind of page image that the build has.
-- It causes no checkpoint.
SET wal_compression = pglz;
UPDATE orders SET note = 'hot' WHERE id % 11 = 0 AND id < 4000;
UPDATE orders SET state = 'paid' WHERE id % 3 = 0 AND id < 4000;
SELECT set_config(name, 'lz4', false) FROM pg_settings WHERE name = 'wal_compression' AND 'lz4' = ANY (enumvals);
DELETE FROM orders WHERE id BETWEEN 5000 AND 7000;
SELECT set_config(name, 'zstd', false) FROM pg_settings WHERE name = 'wal_compression' AND 'zstd' = ANY (enumvals);
UPDATE orders SET customer = customer + 1, note = note || note WHERE id % 5 = 0;
RESET wal_compression;

BEGIN; DELETE FROM orders WHERE id < 300; INSERT INTO orders SELECT -i, 0, 'gone' FROM generate_series(1, 900) i; ROLLBACK;
BEGIN;
  INSERT INTO orders VALUES (20000, 1, 'kept');
  SAVEPOINT a; UPDATE orders SET note = 'undone' WHERE id < 50; CREATE TABLE never (i int); ROLLBACK TO a;
  SAVEPOINT b; UPDATE orders SET note = 'done' WHERE id < 50; RELEASE b;
COMMIT;

INSERT INTO orders SELECT i, 5, 'upserted' FROM generate_series(4500, 7500) i
  ON CONFLICT (id) DO UPDATE SET note = excluded.state;
INSERT INTO orders SELECT i, 5, 'new' FROM generate_series(11900, 12400) i ON CONFLICT DO NOTHING;
COPY orders (id) FROM PROGRAM 'seq 30000 36000';
BEGIN; CREATE TABLE frozen (i int); COPY frozen FROM PROGRAM 'seq 1 5000' (FREEZE); COMMIT;

-- Row locks, shared and on rows that another transaction is updating.
BEGIN; UPDATE parent SET n = 1 WHERE id <= 100; PREPARE TRANSACTION 'updater';
INSERT INTO child SELECT generate_series(50, 150);
COMMIT PREPARED 'updater';
BEGIN; SELECT count(*) FROM (SELECT FROM parent FOR SHARE) s; CREATE TABLE unprepared (i int); PREPARE TRANSACTION 'locker';
BEGIN; SELECT count(*) FROM (SELECT FROM parent FOR SHARE) s; COMMIT;
ROLLBACK PREPARED 'locker';

-- Churn: pruning, and index entries deleted to avoid a split.
SELECT format('UPDATE orders SET customer = %s WHERE id BETWEEN 1 AND 60', i) FROM generate_series(1, 40) i \gexec
SELECT 'UPDATE parent SET n = n + 1' FROM generate_series(1, 10) \gexec

CREATE TABLE documents (id serial PRIMARY KEY, body text);
INSERT INTO documents (body) SELECT (SELECT string_agg(md5((i * j)::text), '') FROM generate_series(1, 400) j) FROM generate_series(1, 60) i;
UPDATE documents SET body = reverse(body) WHERE id % 4 = 0;
DELETE FROM documents WHERE id % 7 = 0;

CREATE TABLE ranges (i int, region int) PARTITION BY RANGE (i);
CREATE TABLE low PARTITION OF ranges FOR VALUES FROM (0) TO (1000);
CREATE TABLE high PARTITION OF ranges FOR VALUES FROM (1000) TO (9000);
INSERT INTO ranges SELECT generate_series(0, 999);
UPDATE ranges SET i = i + 1000 WHERE i % 2 = 0;

-- A tree grown from nothing, and one cut down to a single branch and regrown on recycled pages.
CREATE TABLE grown (LIKE wide INCLUDING INDEXES);
INSERT INTO grown SELECT * FROM wide ORDER BY md5(key);
DELETE FROM wide WHERE n < 1497;
VACUUM wide;
SELECT pg_current_xact_id();
VACUUM wide;
INSERT INTO wide SELECT * FROM grown WHERE n < 700;

DELETE FROM orders WHERE id % 4 = 1;
VACUUM (FREEZE) orders, documents, parent;
INSERT INTO orders SELECT i, i % 97, 'new' FROM generate_series(40000, 44000) i;  -- into the gaps, splitting posting lists
CREATE INDEX ON orders (note);

DELETE FROM shrinking WHERE i > 1000;
VACUUM shrinking;
INSERT INTO shrinking SELECT i, 'regrown' FROM generate_series(1, 3000) i;
UPDATE dropped SET i = -i;
DROP TABLE dropped;
UPDATE emptied SET i = -i;
TRUNCATE emptied;
INSERT INTO emptied VALUES (1);
VACUUM FULL child;
REINDEX TABLE parent;
CREATE UNLOGGED TABLE more_scratch (i int PRIMARY KEY);
INSERT INTO more_scratch VALUES (1);
ANALYZE;

SELECT pg_switch_wal();
SELECT pg_logical_emit_message(true, 'longer than a segment', repeat('x', 2500000));

CREATE DATABASE logged STRATEGY wal_log;
\connect logged
CREATE TABLE t AS SELECT generate_series(1, 1000) i;
\connect postgres
BEGIN; UPDATE orders SET state = 'open at the crash' WHERE id < 200; PREPARE TRANSACTION 'open';
