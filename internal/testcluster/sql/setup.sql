-- What exists at the checkpoint, so that redo meets old pages as well as new ones.
CREATE TABLE orders (id int PRIMARY KEY, customer int, state text, note text) WITH (fillfactor = 85);
CREATE INDEX ON orders (state);                     -- few values: posting lists
CREATE INDEX ON orders (customer, state DESC) INCLUDE (id);
INSERT INTO orders SELECT i, i % 97, 'new', md5(i::text) FROM generate_series(1, 12000) i;

CREATE TABLE wide (key text PRIMARY KEY, n int);    -- long keys: a deep tree from few rows
INSERT INTO wide SELECT lpad(i::text, 6, '0') || (SELECT string_agg(md5((i * j)::text), '') FROM generate_series(1, 20) j), i
  FROM generate_series(1, 1500) i;

CREATE TABLE shrinking AS SELECT i, repeat('x', 200) pad FROM generate_series(1, 8000) i;
CREATE TABLE dropped AS SELECT i FROM generate_series(1, 3000) i;
CREATE TABLE emptied AS SELECT i FROM generate_series(1, 3000) i;
CREATE TABLE parent (id int PRIMARY KEY, n int);
CREATE TABLE child (parent int REFERENCES parent);
INSERT INTO parent SELECT i, 0 FROM generate_series(1, 200) i;
CREATE UNLOGGED TABLE scratch (i int PRIMARY KEY);
INSERT INTO scratch SELECT generate_series(1, 1000);
CREATE DATABASE doomed;
VACUUM ANALYZE;
CHECKPOINT;
