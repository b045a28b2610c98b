-- Records of the access methods that are timed but not rebuilt.
CREATE TABLE shapes (i int, tags int[], at point, name text);
CREATE INDEX ON shapes USING hash (i);
CREATE INDEX ON shapes USING gin (tags);
CREATE INDEX ON shapes USING gist (at);
CREATE INDEX ON shapes USING spgist (name);
CREATE INDEX ON shapes USING brin (i) WITH (pages_per_range = 1);
INSERT INTO shapes SELECT i, ARRAY[i % 3, i], point(i % 71, i), md5(i::text) FROM generate_series(1, 6000) i;
DELETE FROM shapes WHERE i % 3 > 0;
VACUUM shapes;
INSERT INTO shapes (i) VALUES (-1);
